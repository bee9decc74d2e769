"""write the timed test as one web page, for a class to take on its phones"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from mentalbm.commands._outputs import TEST_PAGE, check_output
from mentalbm.files import write_atomically
from mentalbm.human.timed_test.forms import FORMS, minutes
from mentalbm.web_page.build import web_page


def configure(parser: ArgumentParser) -> None:
    lengths = " or ".join(f"{minutes(form):.0f}" for form in FORMS)
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="FILE", help="such as test.html")
    add("--form", choices=FORMS, default="short", help=f"{lengths} minutes (default: %(default)s)")


def run(arguments: Namespace) -> None:
    check_output(arguments.out, TEST_PAGE)
    write_atomically(arguments.out, web_page(arguments.form).encode())
    print(f"Wrote {arguments.out}. Put it on a web site, and give the class its address.")
