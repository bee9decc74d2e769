"""The roster of a table that is kept: who counts, their groups, and what is saved of them."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from ...style.appearance import Appearance
from ...widgets import dialogs
from ...widgets.controls import Button, check_box, menu_button, menu_item
from ...widgets.layouts import flowing, vbox
from ...workspace import Workspace
from .roster_list import RosterList

_KINDS = {".xlsx": "Excel workbook", ".csv": "CSV"}


class RosterCard(QWidget):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__()
        self._state, self._tables, self._people = (
            workspace.state,
            workspace.tables,
            workspace.people,
        )
        self.groups = menu_button("Groups", self._fill_groups)
        self.list = RosterList(appearance, lambda: self._tables.current, self._count)
        self._compare = Button(
            "Compare the groups", partial(self._state.attempt, self._people.show_groups)
        )
        self.save_names = check_box(
            "Save names with the work",
            partial(self._state.attempt, self._tables.set_save_names),
            "Otherwise the .mbm file holds no names, and people come back as Person 1, Person 2…",
        )
        self.save = menu_button("Save the roster", self._fill_save)
        bottom = flowing(self.groups, self._compare, None, self.save_names, self.save)
        self.setLayout(vbox((self.list, 1), bottom, gap=5))

    def _count(self, people: Sequence[int], counts: bool) -> None:
        self._state.attempt(self._tables.count, people, counts)

    def _fill_groups(self, menu: QMenu) -> None:
        if not (roster := self._tables.current.roster):
            return
        for column in roster.can_group_by():
            by_it = roster.groups == roster.columns[column]
            menu_item(menu, f"By the column {column}", partial(self._by, column), checked=by_it)
        menu.addSeparator()
        count = len(self.list.selected)
        who = "the selected " + {0: "people", 1: "person"}.get(count, f"{count} people")
        for group in sorted(set(roster.groups) - {""}):
            menu_item(menu, f"Put {who} in {group}", partial(self._put, group), enabled=count > 0)
        menu_item(menu, f"Put {who} in a new group…", self._put_in_new, enabled=count > 0)
        menu_item(menu, f"Put {who} in no group", partial(self._put, ""), enabled=count > 0)
        menu.addSeparator()
        ungroup = partial(self._state.attempt, self._tables.group_by, None)
        menu_item(menu, "No groups", ungroup, enabled=any(roster.groups))

    def _by(self, column: str) -> None:
        self._state.attempt(self._tables.group_by, column)

    def _put(self, group: str) -> None:
        if people := self.list.selected:
            self._state.attempt(self._tables.put_in_group, people, group)

    def _put_in_new(self) -> None:
        if name := dialogs.ask_for_text(self, "Name of the group"):
            self._put(name)

    def _fill_save(self, menu: QMenu) -> None:
        for ending, kind in _KINDS.items():
            menu_item(menu, f"As {kind}…", partial(self._save, ending))

    def _save(self, ending: str) -> None:
        if path := dialogs.ask_where_to_save(self, f"roster{ending}", _KINDS[ending]):
            self._state.attempt(self._tables.save_roster, path)

    def refresh(self) -> None:
        self.list.refresh()
        if roster := self._tables.current.roster:
            self._compare.setEnabled(self._people.has_groups)
            self.save_names.setChecked(roster.save_names)
            self.save_names.setEnabled(any(roster.names))
