"""The roster of a table that is kept: who counts, their groups, and what is saved of them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from mentalbm.analysis.effects import roster_rows
from mentalbm.files import write_table
from mentalbm.human.roster import Roster

from ...figures.people import GROUPS
from ...widgets import dialogs
from ...widgets.controls import Button, CheckBox, menu_button, menu_item
from ...widgets.layouts import flowing, vbox
from ..base import Page
from .roster_list import RosterList
from .saving import save_as

_NAMES = "Otherwise the .mbm file holds no names, and people come back as Person 1, Person 2…"


class RosterCard(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._tables, self._people = page.workspace.tables, page.workspace.people
        self.list = RosterList(page.appearance, lambda: self._tables.current, self._count)
        self.groups = menu_button("Groups", self._fill_groups)
        self.save_names = CheckBox("Save names with the work", self._set_save_names, _NAMES)
        save = partial(save_as, page, "roster.xlsx", "Excel workbook", self._write)
        bottom = flowing(self.groups, None, self.save_names, Button("Save the roster…", save))
        self.setLayout(vbox((self.list, 1), bottom, gap=5))

    @property
    def _roster(self) -> Roster:
        return self._tables.current.require_roster()

    def _count(self, people: Sequence[int], counts: bool) -> None:
        self._tables.put_roster(self._roster.counting(people, counts), "change of who counts")

    def _set_save_names(self, on: bool) -> None:
        self._tables.put_roster(replace(self._roster, save_names=on), "choice about names")

    def _write(self, path: Path) -> None:
        write_table(path, roster_rows([self._tables.current]))

    def _regroup(self, roster: Roster) -> None:
        self._tables.put_roster(roster, "change of groups")

    def _put_in(self, group: str | None) -> None:
        """The selected people. With None, the group's name is asked for."""
        if group is not None or (group := dialogs.ask_for_text(self, "Name of the group")):
            self._regroup(self._roster.with_group(self.list.selected, group))

    def _compare(self) -> None:
        self._people.compare_with(GROUPS)
        self._people.show_view("data")

    def _fill_groups(self, menu: QMenu) -> None:
        roster, can_compare = self._roster, GROUPS in self._people.comparisons
        menu_item(menu, "Compare the groups", self._compare, enabled=can_compare)
        menu.addSeparator()
        for column in roster.can_group_by():
            grouped = roster.grouped_by(column)
            is_used = grouped.groups == roster.groups
            menu_item(menu, f"By the column {column}", partial(self._regroup, grouped), is_used)
        ungroup = partial(self._regroup, roster.with_group(range(len(roster)), ""))
        menu_item(menu, "No groups", ungroup, not any(roster.groups))
        menu.addSeparator()
        places: dict[str | None, str] = {group: group for group in sorted(set(roster.groups))}
        for group, place in {**places, "": "no group", None: "a new group…"}.items():
            put, someone = partial(self._put_in, group), bool(self.list.selected)
            menu_item(menu, f"Put the selected people in {place}", put, enabled=someone)

    def refresh(self) -> None:
        self.list.refresh()
        self.save_names.display(self._roster.save_names)
        self.save_names.setEnabled(any(self._roster.names))
