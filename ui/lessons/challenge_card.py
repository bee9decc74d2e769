"""A challenge's conditions, each with what the last try measured."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from mentalbm.lessons.goals import wins
from mentalbm.lessons.notebook import Bookmark
from mentalbm.lessons.script import MAX_CONDITIONS

from ..style.stylesheet import set_role
from ..widgets.controls import Button, label
from ..widgets.layouts import hbox, vbox


def score(bookmark: Bookmark | None, place: int) -> str:
    """In a few words; empty if the challenge was never tried."""
    if bookmark is None or place not in bookmark.tries:
        return ""
    if place in bookmark.wins:
        return "✓ Won"
    goal, last = bookmark.lesson.steps[place].goal, bookmark.tries[place]
    return f"Last try: {sum(condition.met(last) for condition in goal)} of {len(goal)} met"


class ChallengeCard(QFrame):
    def __init__(self, try_now: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "info")
        self.heading = label(role="strong", wrap=True)
        self.rows = [(label(wrap=True), label()) for _ in range(MAX_CONDITIONS)]
        self.set_up = label(role="small", wrap=True)
        self.button = Button("Train and judge", try_now, "primary")
        rows = vbox(*(hbox((wanted, 1), found) for wanted, found in self.rows), gap=3)
        self.setLayout(vbox(self.heading, rows, self.set_up, self.button, margin=8, gap=6))

    def display(self, now: Bookmark, training: bool, trains_itself: bool) -> None:
        """`trains_itself` is whether the page trains after every change, and so needs no button."""
        goal, last = now.step.goal, now.tries.get(now.place)
        self.setVisible(bool(goal))
        lost_since = last and now.place in now.wins and not wins(goal, last)
        heading = "✓ Won earlier. Last try:" if lost_since else score(now, now.place)
        self.heading.setText(heading or "To win")
        for index, (wanted, found) in enumerate(self.rows):
            wanted.setVisible(index < len(goal))
            found.setVisible(index < len(goal) and last is not None)
        for (wanted, found), condition in zip(self.rows, goal, strict=False):
            wanted.setText(f"{condition.label}: {condition.wanted}")
            if last:
                # A name would not fit twice, and the line below gives the one that was tried.
                value = "" if isinstance(condition.target, str) else condition.found(last)
                found.setText(f"{value} {'✓' if condition.met(last) else '✗'}")
                set_role(found, "good" if condition.met(last) else "bad")
        tried = (
            f"Tried: {last.set_up[:200]}" if last else "Change something. Every change is judged."
        )
        self.set_up.setText("A new network is learning…" if training else tried)
        self.set_up.setVisible(trains_itself or last is not None)
        self.button.setVisible(not trains_itself)
        self.button.present("Training…" if training else "Train and judge")
