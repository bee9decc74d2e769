"""The address at which the instructor has put the page, as a QR code."""

import io
import re
import string
from urllib.parse import quote, urlsplit

from mentalbm.errors import InputError

LONGEST_ADDRESS = 500  # beyond it the squares are too fine for a projector
_LOCAL_FILE = re.compile(r"file:|[/\\~]|[a-z]:[/\\]|[^/]*\.html?$", re.IGNORECASE)


def web_address(text: str) -> str:
    """As a phone needs it. Whether anything is there is not checked, since we never go online."""
    text = text.strip()
    if _LOCAL_FILE.match(text):
        raise InputError("Phones cannot open a file on this computer. Put it on a web site first.")
    address = text if "://" in text else f"https://{text}"
    try:
        parts = urlsplit(address)
        host = parts.hostname or ""
        on_the_web = parts.scheme in ("http", "https") and "." in host and " " not in host
    except ValueError:
        on_the_web = False
    if not on_the_web:
        raise InputError("That is not a web address, such as https://example.edu/test.html.")
    address = quote(address, safe=string.punctuation)  # cameras would guess at an encoding
    if len(address) > LONGEST_ADDRESS:
        raise InputError(f"An address of over {LONGEST_ADDRESS} characters is too long to scan.")
    return address


def qr_png(address: str, scale: int = 1) -> bytes:
    """Black on white with its margin; `scale` is the pixels of one square."""
    import segno  # the window starts without it

    picture = io.BytesIO()
    segno.make_qr(address).save(picture, kind="png", scale=scale)
    return picture.getvalue()
