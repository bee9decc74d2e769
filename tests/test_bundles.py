import io
import zipfile

import pytest

from mentalbm.bundles import gather
from mentalbm.errors import InputError
from mentalbm.jobs.steps import finish


def zipped(members, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def gathered(tmp_path, content, most_files=10):
    (tmp_path / "class.zip").write_bytes(content)
    return finish(gather([tmp_path / "class.zip"], (".csv",), most_files, 1_000_000))


@pytest.mark.parametrize("as_zip", [True, False])
def test_every_file_but_litter_is_listed(tmp_path, as_zip):
    members = {"ann/a.csv": "1", "ben.zip": zipped({"b.CSV": "2"}), "cy/c.csv (1)": "3"}
    members |= {"di/photo.png": " " * 2_000_000, "ed/.e.csv.icloud": "", "flo/result": ""}
    members |= dict.fromkeys(["__MACOSX/a.csv", "ann/._a.csv", ".DS_Store", "ann/Thumbs.db"], "")
    if as_zip:
        sources = gathered(tmp_path, zipped(members), most_files=3)
    else:
        zipfile.ZipFile(io.BytesIO(zipped(members))).extractall(tmp_path)
        sources = finish(gather([tmp_path, tmp_path / "ann"], (".csv",), 3, 1_000_000))
    names = ["ann/a.csv", "ben.zip/b.CSV", "cy/c.csv (1)", "di/photo.png", "ed/.e.csv.icloud"]
    assert [source.name for source in sources] == [*names, "flo/result"]
    for source, content in zip(sources, [b"1", b"2", b"3"], strict=False):
        with source.open() as file:
            assert file.read() == content
    assert ".png" in sources[3].error and all(source.error for source in sources[3:])


def test_a_zips_names_are_shown_rightly_and_stay_inside_it(tmp_path):
    unflagged = zipped({"Zo??/a.csv": "", "Zo#/a.csv": "", "李/a.csv": "", "../b.csv": ""})
    content = unflagged.replace(b"Zo??", "Zoë".encode()).replace(b"Zo#", "Zoé".encode("cp437"))
    names = {source.name for source in gathered(tmp_path, content)}
    assert names == {"Zoë/a.csv", "Zoé/a.csv", "李/a.csv", "class.zip/b.csv"}


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"PK\x03\x04 cut short", "damaged, or not a zip"),
        (zipped({".DS_Store": ""}), "empty"),
        (zipped({"a.csv": " " * 2_000_000}), r"Unpacked, it has 2\.0 MB, and the limit is 1 MB"),
        (zipped({"a.zip": zipped({"b.zip": zipped({"c.csv": ""})})}), "inside two others"),
        (zipped({"a.csv": "1"}, zipfile.ZIP_BZIP2), "packed unusually"),
        (zipped({"a.csv": "12345"}, zipfile.ZIP_STORED).replace(b"12345", b"54321"), "damaged"),
    ],
    ids=["cut", "empty", "large", "deep", "method", "changed"],
)
def test_a_bad_zip_names_its_cause(tmp_path, content, why):
    (source,) = gathered(tmp_path, content)
    with pytest.raises(InputError, match=why):
        source.open()


def test_files_in_a_zip_count_against_the_limit(tmp_path):
    with pytest.raises(InputError, match="more than 1 files"):
        gathered(tmp_path, zipped({"a.csv": "", "b.csv": ""}), most_files=1)
    with pytest.raises(InputError, match="limit is 1 MB"):
        gathered(tmp_path, zipped({f"{n}.zip": zipped({"a.csv": " " * 600_000}) for n in "ab"}))
