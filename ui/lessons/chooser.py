"""The lists of lessons and of challenges, the student's name, and the user's own lesson files."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget, QMenu, QWidget

from mentalbm.files import write_atomically
from mentalbm.lessons.notebook import MAX_NAME
from mentalbm.lessons.script import Lesson

from ..widgets import dialogs
from ..widgets.controls import Tabs, TextField, label, menu_button, menu_item, named
from ..widgets.layouts import hbox, vbox
from ..workspace import Workspace
from .challenge_card import score
from .guide import Guide
from .script import TEMPLATE

_CHALLENGES = "No steps to follow. Each try is judged by a real run."


class LessonList(QListWidget):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.itemClicked.emit(self.currentItem())
        else:
            super().keyPressEvent(event)


class Chooser(QWidget):
    def __init__(self, workspace: Workspace, guide: Guide) -> None:
        super().__init__()
        self._workspace, self._guide = workspace, guide
        self._kind = "lessons"
        self._listed: list[tuple[Lesson, int | None]] = []  # with a challenge's place
        self.tabs = Tabs({"lessons": "Guided", "challenges": "Challenges"}, self._show_kind)
        self.list = named(LessonList(), "Lessons")
        self.list.setWordWrap(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemClicked.connect(lambda _: self.start())
        self.list.currentRowChanged.connect(self._summarise)
        self._summary = label(role="muted", wrap=True)
        self.student = TextField("Your name", 6, "For the handout and for work that you hand in")
        self.student.setPlaceholderText("Your name")
        self.student.setMaxLength(MAX_NAME)
        self.student.textEdited.connect(guide.sign)
        own = menu_button("Your own", self._fill_own, tip="A lesson is a Markdown file")
        foot = hbox((self.student, 1000), None, own)
        tabs = hbox(*self.tabs.buttons(), None, gap=2)
        self.setLayout(vbox(tabs, (self.list, 1), self._summary, foot, gap=4))

    def start(self) -> None:
        self._guide.open(*self._listed[max(self.list.currentRow(), 0)])

    def refresh(self) -> None:
        notebook, row = self._workspace.notebook, max(self.list.currentRow(), 0)
        self.tabs.display(self._kind)
        self.student.display(notebook.student)
        self.list.clear()
        lessons = [(lesson, None) for lesson in self._guide.offered()]
        self._listed = [*(lessons if self._kind == "lessons" else self._guide.challenges())]
        own = self._guide.own_lessons()
        for lesson, place in self._listed:
            if place is None:
                self.list.addItem(lesson.title[:120] + (" (yours)" if lesson in own else ""))
            else:
                standing = score(notebook.bookmark(lesson), place)
                self.list.addItem(f"{lesson.steps[place].title[:120]}\n{standing}".strip())
        self.list.setCurrentRow(min(row, self.list.count() - 1))

    def _show_kind(self, kind: str) -> None:
        self._kind = kind
        self.list.setCurrentRow(0)
        self.refresh()
        self.list.setFocus()

    def _summarise(self, row: int) -> None:
        if 0 <= row < len(self._listed):
            lesson, place = self._listed[row]
            self._summary.setText(lesson.summary[:400] if place is None else _CHALLENGES)

    def _fill_own(self, menu: QMenu) -> None:
        menu_item(menu, "Open a lesson…", self.open_file)
        menu_item(menu, "New lesson…", self.new_lesson)

    def open_file(self) -> None:
        if path := dialogs.ask_for_file(self, "Open a lesson", "Lessons (*.md *.markdown *.txt)"):
            self._guide.open_file(path)

    def new_lesson(self) -> None:
        if path := dialogs.ask_where_to_save(self, "my-lesson.md", "Lesson"):
            write_atomically(path, TEMPLATE.read_bytes())
            self._workspace.state.tell(
                f"Saved a template as {path}. Change it in a text editor, then drop it here."
            )
