"""Joins the page's files into one, with the same equations and rules as the desktop test."""

import json
from importlib import resources
from string import Template

from mentalbm.analysis import effects, statistics
from mentalbm.human.reading.cleaning import Cleaning
from mentalbm.human.timed_test import forms, result_code, run
from mentalbm.version import __version__

_SCRIPTS = ("handing_in.js", "kept_runs.js", "effects.js", "plot.js", "test.js")


def web_page(form: str = "short", pace: forms.Pace | None = None) -> str:
    """The whole HTML text."""
    rules = _rules(form, pace or forms.Pace())
    return Template(_read("page.html")).substitute(
        version=__version__,
        style=_read("page.css"),
        script="\n".join([f"const RULES = {json.dumps(rules)};", *map(_read, _SCRIPTS)]),
        practice=len(forms.PRACTICE),
        count=len(forms.form_items(form)),
        minutes=f"{forms.minutes(form):.0f}",
        longest_nickname=run.LONGEST_NICKNAME,
        anonymous=run.ANONYMOUS,
    )


def _read(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text("utf-8")


def _rules(form: str, pace: forms.Pace) -> dict[str, object]:
    cleaning = Cleaning()
    return {
        "form": form,
        "items": [
            {"a": item.a, "b": item.b, "text": item.text, "isTrue": item.true}
            for item in (*forms.PRACTICE, *forms.form_items(form))
        ],
        "practice": len(forms.PRACTICE),
        "restAfter": forms.rest_after(form),
        "pace": pace._asdict(),
        "header": run.HEADER,
        "lostFocus": run.LOST_FOCUS,
        "anonymous": run.ANONYMOUS,
        "longestNickname": run.LONGEST_NICKNAME,
        "code": {
            "start": result_code.START,
            "end": result_code.END,
            "version": result_code.VERSION,
            "form": list(forms.FORMS).index(form),
            "outcomes": result_code.OUTCOMES,
            "timeBits": result_code.TIME_BITS,
            "longestTenths": result_code.LONGEST_TENTHS,
        },
        "cleaning": {"minMs": cleaning.min_ms, "maxMs": cleaning.slowest(False), "sd": cleaning.sd},
        "fewest": {
            "nonTies": effects.FEWEST_NON_TIES,
            "sums": effects.FEWEST_SUMS,
            "ties": effects.FEWEST_TIES,
        },
        "resamples": statistics.RESAMPLES,
    }
