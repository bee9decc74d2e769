"""The parts of a lesson that need no window: choices, goals, comments and the saved notebook."""

import json

import pytest

from mentalbm.errors import InputError
from mentalbm.lessons.goals import Try, judge, read_condition, wins
from mentalbm.lessons.notebook import Bookmark, Notebook
from mentalbm.lessons.script import parse_script
from mentalbm.model.damage import Lesion

LESSON = """<!-- a comment
## not a step -->
# Quiz
## Pick
> Which one?
> - [ ] This
> * [X] That
```try
# not an action
train
```
## Win
```goal
Right ≥ 90 %
size-r<−.3
```
Well done.
"""


def test_choices_goals_and_comments_are_read():
    lesson = parse_script(LESSON)
    pick, win = lesson.steps
    assert (lesson.summary, pick.question, len(pick.on_try)) == ("", "Which one?", 1)
    assert (pick.choices, pick.right_choices) == (["This", "That"], ["That"])
    assert [each.wanted for each in win.goal] == ["at least 90%", "under -0.30"]
    assert win.explanation.strip() == "Well done."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("```goal\nrihgt = 100\n```", "Line 4: .*Did you mean right"),
        ("```goal\nright = __import__('os')\n```", "Line 4: right needs a number"),
        ("```goal\nsize-r > 0,5\n```", "Line 4: size-r needs a number"),
        ("```goal\nright\n```", "Line 4: A condition is"),
        ("```goal\ncode < bar\n```", "Line 4: .*only be compared"),
        ("```goal\n```", "Line 3: a goal needs"),
        ("```try\n```\n```goal\nright = 1\n```", "Line 5: .*at most one"),
        ("> - [ ] A", "Line 3: The question must come before"),
        ("> Q\n> - [ ] A\n> - [x] A", "Line 5: .*all different"),
        ("> Q\n> - [ ] A\n> - B", "Line 5: .*needs its own"),
        ("<!-- open", "Line 3: this comment is never closed"),
    ],
)
def test_a_fault_is_refused_by_its_line(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_script(f"# T\n## S\n{text}")


def test_only_what_was_written_before_the_first_run_is_locked():
    early, late = Bookmark(parse_script(LESSON)), Bookmark(parse_script(LESSON))
    early.answer("This")
    for bookmark in (early, late):
        bookmark.lock()
    with pytest.raises(InputError, match="locked"):
        early.answer("That")
    late.answer("That")
    late.lock()
    assert (early.answers, early.locked, late.locked) == ({0: "This"}, {0}, set())


def test_a_notebook_comes_back_from_json_and_a_win_outlasts_a_worse_try():
    bookmark = Bookmark(parse_script(LESSON))
    bookmark.answer("That")
    bookmark.lock()
    bookmark.record(1, Try("first", {"right": 50.0, "size-r": None}))
    assert bookmark.standing(1).startswith("Not won yet. Facts right: 50%, needs at least 90%; ")
    bookmark.record(1, Try("second", {"right": 90.0, "size-r": -0.4}))
    bookmark.record(1, Try("third", {"right": 90.0, "size-r": None}))
    assert bookmark.standing(1) == "Won with second."
    notebook = Notebook("Ada", [bookmark], bookmark, ["curves"])
    assert Notebook.read(json.loads(json.dumps(notebook.saved()))) == notebook


def test_a_result_that_was_seen_under_an_older_format_is_not_locked_afterwards():
    old = {"source": LESSON, "place": 0, "stage": 2, "answers": {"0": "That"}}
    (bookmark,) = Notebook.read({"begun": [old]}).begun
    bookmark.lock()
    assert (bookmark.answers, bookmark.locked) == ({0: "That"}, set())


def test_what_cannot_be_measured_meets_no_condition(trained):
    goal = [read_condition("size-r != 2"), read_condition("worst-miss < 100")]
    assert wins(goal, judge(goal, trained, Lesion()))
    mute = trained.with_settings(trained.settings.updated({"max_steps": 2}))
    attempt = judge(goal, mute, Lesion())
    assert [each.met(attempt) for each in goal] == [False, False]
