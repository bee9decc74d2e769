"""The text of what TextEdit and Word save by default, into which students paste their results."""

from typing import BinaryIO
from xml.etree.ElementTree import ParseError
from zipfile import ZipFile

from defusedxml.ElementTree import fromstring
from striprtf.striprtf import rtf_to_text

from mentalbm.bundles import ZIP_ERRORS, check_bytes, unpack
from mentalbm.errors import InputError
from mentalbm.human.reading import limits

_MOST_BYTES = 5 * limits.MEGABYTE  # of the text with its markup
_WORD_BODY = "word/document.xml"


def document_text(file: BinaryIO) -> str | None:
    """None for any other kind of file. The file is left at its start."""
    start = file.read(5)
    try:
        if start == b"{\\rtf":
            check_bytes(file.seek(0, 2), _MOST_BYTES, "The document has")
            file.seek(0)
            return rtf_to_text(file.read().decode("latin_1"), errors="replace")
        return _word_text(file) if start.startswith(b"PK") else None
    except InputError:
        raise
    except (ParseError, LookupError, ValueError) as error:
        raise InputError("The document is damaged.") from error
    finally:
        file.seek(0)


def _word_text(file: BinaryIO) -> str | None:
    try:
        archive = ZipFile(file)
        body = archive.getinfo(_WORD_BODY)
    except (KeyError, *ZIP_ERRORS):
        return None
    check_bytes(body.file_size, _MOST_BYTES, "Unpacked, the document's text has")
    pieces = []
    for element in fromstring(unpack(archive, body)).iter():
        tag = element.tag.rpartition("}")[2]
        if tag == "t":  # Word cuts even one word into several of these
            pieces.append(element.text or "")
        elif tag in ("p", "br"):
            pieces.append("\n")
    return "".join(pieces).removeprefix("\n")
