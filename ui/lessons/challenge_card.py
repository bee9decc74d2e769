"""A challenge's conditions, each with what the last try measured."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout

from mentalbm.lessons.goals import wins
from mentalbm.lessons.notebook import Bookmark
from mentalbm.lessons.script import MAX_CONDITIONS

from ..style.stylesheet import set_role
from ..widgets.controls import Button, label
from ..widgets.layouts import vbox

_INVITATION = "Change something. Every change is judged."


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
        grid = QGridLayout()
        grid.setColumnStretch(0, 1)
        grid.setVerticalSpacing(3)
        for index, (wanted, found) in enumerate(self.rows):
            grid.addWidget(wanted, index, 0)
            grid.addWidget(found, index, 1, Qt.AlignmentFlag.AlignRight)
        self.set_up = label(role="small", wrap=True)
        self.button = Button("Train and judge", try_now, "primary")
        self.setLayout(vbox(self.heading, grid, self.set_up, self.button, margin=8, gap=6))

    def display(self, now: Bookmark, training: bool, trains_itself: bool) -> None:
        """`trains_itself` is whether the page trains after every change, and so needs no button."""
        goal, last = now.step.goal, now.tries.get(now.place)
        self.setVisible(bool(goal))
        heading = score(now, now.place) or "To win"
        if last and now.place in now.wins and not wins(goal, last):
            heading = "✓ Won earlier. Last try:"
        self.heading.setText(heading)
        for index, labels in enumerate(self.rows):
            for cell in labels:
                cell.setVisible(index < len(goal))
        for (wanted, found), condition in zip(self.rows, goal, strict=False):
            met = last is not None and condition.met(last)
            wanted.setText(f"{condition.label}: {condition.wanted}")
            # A name would not fit twice, and the line below gives the one that was tried.
            value = condition.found(last) if last and not isinstance(condition.target, str) else ""
            found.setText(f"{value} {'✓' if met else '✗'}" if last else "")
            set_role(found, "good" if met else "bad")
        if training and trains_itself:
            self.set_up.setText("A new network is learning…")
        else:
            self.set_up.setText(f"Tried: {last.set_up[:200]}" if last else _INVITATION)
        self.set_up.setVisible(trains_itself or last is not None)
        self.button.setVisible(not trains_itself)
        self.button.present("Training…" if training else "Train and judge")
