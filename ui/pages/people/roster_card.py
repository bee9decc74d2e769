"""The roster of a table that is kept: who counts, their groups, and what is saved of them."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from ...style.appearance import Appearance
from ...widgets import dialogs
from ...widgets.controls import Button, check_box, menu_button, menu_item
from ...widgets.layouts import flowing, vbox
from ...workspace import Workspace
from .roster_list import RosterList


class RosterCard(QWidget):
    def __init__(self, workspace: Workspace, appearance: Appearance) -> None:
        super().__init__()
        self._attempt = workspace.state.attempt
        self._tables, self._people = workspace.tables, workspace.people
        self.groups = menu_button("Groups", self._fill_groups)
        count = partial(self._attempt, self._tables.count)
        self.list = RosterList(appearance, lambda: self._tables.current, count)
        self.save_names = check_box(
            "Save names with the work",
            partial(self._attempt, self._tables.set_save_names),
            "Otherwise the .mbm file holds no names, and people come back as Person 1, Person 2…",
        )
        self.save = Button("Save the roster…", self._save, icon="export")
        bottom = flowing(self.groups, None, self.save_names, self.save)
        self.setLayout(vbox((self.list, 1), bottom, gap=5))

    def _fill_groups(self, menu: QMenu) -> None:
        if not (roster := self._tables.current.roster):
            return
        compare = partial(self._attempt, self._people.show_groups)
        menu_item(menu, "Compare the groups", compare, enabled=self._people.has_groups)
        menu.addSeparator()
        for column in roster.can_group_by():
            is_used = roster.groups == roster.columns[column]
            group = partial(self._attempt, self._tables.group_by, column)
            menu_item(menu, f"By the column {column}", group, checked=is_used)
        menu.addSeparator()
        count = len(self.list.selected)
        who = "the selected " + {0: "people", 1: "person"}.get(count, f"{count} people")
        for name in sorted(set(roster.groups) - {""}):
            menu_item(menu, f"Put {who} in {name}", partial(self._put, name), enabled=count > 0)
        menu_item(menu, f"Put {who} in a new group…", self._put_in_new, enabled=count > 0)
        menu_item(menu, f"Put {who} in no group", partial(self._put, ""), enabled=count > 0)
        menu.addSeparator()
        ungroup = partial(self._attempt, self._tables.group_by, None)
        menu_item(menu, "No groups", ungroup, enabled=any(roster.groups))

    def _put(self, group: str) -> None:
        if people := self.list.selected:
            self._attempt(self._tables.put_in_group, people, group)

    def _put_in_new(self) -> None:
        if name := dialogs.ask_for_text(self, "Name of the group"):
            self._put(name)

    def _save(self) -> None:
        if path := dialogs.ask_where_to_save(self, "roster.xlsx", "Excel workbook"):
            self._attempt(self._tables.save_roster, path)

    def refresh(self) -> None:
        self.list.refresh()
        if roster := self._tables.current.roster:
            self.save_names.display(roster.save_names)
            self.save_names.setEnabled(any(roster.names))
