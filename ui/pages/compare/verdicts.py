"""The verdict on the paper's claims, with the reasons."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout

from mentalbm.analysis.verdicts import CAVEATS, CLAIMS, HELD, NOT_HELD, PARTLY, Verdict

from ...style.stylesheet import set_role
from ...widgets.controls import label
from ...widgets.layouts import down, scrolling
from ...widgets.messages import Banner

_MARKS = {HELD: ("✓", "good"), PARTLY: ("~", "strong"), NOT_HELD: ("✗", "bad")}


def _marked(verdict: Verdict) -> tuple[str, str]:
    mark, role = _MARKS.get(verdict.result, ("?", "strong"))
    return f"{mark} {verdict.result}", role


class VerdictCard(QFrame):
    def __init__(self, run_control: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._run_control = run_control
        self.results = [label() for _ in CLAIMS]
        self.reasons = [label(wrap=True) for _ in CLAIMS]
        self.caveat = Banner()
        grid = QGridLayout()
        grid.setColumnStretch(1, 1)
        grid.setHorizontalSpacing(18)
        for index, claim in enumerate(CLAIMS):
            grid.addWidget(self.results[index], 3 * index, 0, Qt.AlignmentFlag.AlignTop)
            title = label(claim, "strong", wrap=True)
            for each in (title, self.results[index]):
                each.setProperty("large", True)
            grid.addWidget(title, 3 * index, 1)
            grid.addWidget(self.reasons[index], 3 * index + 1, 1)
            grid.setRowMinimumHeight(3 * index + 2, 14)
        grid.setVerticalSpacing(4)
        heading = label("Did the paper's claims hold in this study?", "heading", wrap=True)
        content = down(heading, grid, self.caveat, None, margin=14, gap=12)
        self.setLayout(down(scrolling(content, "Verdicts"), margin=2))

    def display(self, verdicts: Sequence[Verdict], preset: str) -> None:
        for verdict, result, reason in zip(verdicts, self.results, self.reasons, strict=True):
            text, role = _marked(verdict)
            result.setText(text)
            set_role(result, role)
            reason.setText(verdict.reason)
        control = self._run_control if preset == "standard" else None
        self.caveat.say(CAVEATS.get(preset, ""), "warning", "Run the control", control)
