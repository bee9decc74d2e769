import pytest

from mentalbm.errors import InputError
from mentalbm.web_page.address import web_address


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" https://example.edu/a?b=1&c=%20#d\n", "https://example.edu/a?b=1&c=%20#d"),
        ("example.edu/~zoë/my test.html", "https://example.edu/~zo%C3%AB/my%20test.html"),
        ("http://example.edu:8000/test.html", "http://example.edu:8000/test.html"),
    ],
)
def test_an_address_is_completed(typed, address):
    assert web_address(typed) == address


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("file:///home/ann/test.html", "file on this computer"),
        (r"C:\Users\ann\test.html", "file on this computer"),
        ("test.html", "file on this computer"),
        ("my course site", "not a web address"),
        ("ftp://example.edu/test.html", "not a web address"),
        ("https://[oops", "not a web address"),
        ("example.edu/" + "a" * 500, "too long"),
    ],
    ids=range(7),
)
def test_what_a_phone_cannot_open_is_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        web_address(typed)
