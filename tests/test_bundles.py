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


def test_a_zip_is_read_like_a_folder(tmp_path):
    members = {"ann/a.csv": "1", "ben.zip": zipped({"b.CSV": "2"}), "../cy.csv": "3"}
    members |= {"__MACOSX/ann/a.csv": "", "ann/._a.csv": "", "photo.png": ""}
    found = {each.name: each.open().read() for each in gathered(tmp_path, zipped(members))}
    assert found == {"ann/a.csv": b"1", "ben.zip/b.CSV": b"2", "class.zip/cy.csv": b"3"}
    assert [each.name for each in tmp_path.iterdir()] == ["class.zip"]


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"PK\x03\x04 cut short", "damaged, or not a zip"),
        (zipped({"photo.png": ""}), "holds no file that ends in .csv"),
        (zipped({"a.csv": " " * 2_000_000}), r"Unpacked, it has 2\.0 MB, and the limit is 1 MB"),
        (zipped({f"{n}.zip": zipped({"a.csv": " " * 600_000}) for n in "ab"}), "Unpacked"),
        (zipped({"a.zip": zipped({"b.zip": zipped({"c.csv": ""})})}), "inside two others"),
        (zipped({"a.csv": "1"}, zipfile.ZIP_BZIP2), "packed unusually"),
        (zipped({"a.csv": "12345"}, zipfile.ZIP_STORED).replace(b"12345", b"54321"), "damaged"),
    ],
    ids=["cut", "empty", "large", "large inside", "deep", "method", "changed"],
)
def test_a_bad_zip_names_its_cause(tmp_path, content, why):
    (source,) = gathered(tmp_path, content)
    with pytest.raises(InputError, match=why):
        source.open()


def test_files_in_a_zip_count_against_the_limit(tmp_path):
    with pytest.raises(InputError, match="more than 1 files"):
        gathered(tmp_path, zipped({"a.csv": "", "b.csv": ""}), most_files=1)
