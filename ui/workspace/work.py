"""The work that is open in the window, as one immutable value.

A saved file's `Work` lists studies and tables by name. Here each has an id, which outlasts a
renaming, a removal and its undoing, so that nothing that refers to one has to follow these.
"""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, count
from typing import Self

from mentalbm.analysis.history import History
from mentalbm.analysis.prediction import Prediction
from mentalbm.analysis.study import Study
from mentalbm.human.builtin import builtin_tables
from mentalbm.human.table import HumanTable
from mentalbm.model.codes import BUILT_IN_CODES, CODES, Code
from mentalbm.model.drawn import obstacle
from mentalbm.model.settings import Settings, Value

MAX_NAME = 80  # characters, of a study or a table
FIRST_CODE = next(iter(CODES))
new_id = count(1).__next__


def free_name(wanted: str, taken: Container[str]) -> str:
    numbered = (f"{wanted[: MAX_NAME - 5].strip()} ({number})" for number in count(2))
    return next(name for name in chain([wanted], numbered) if name not in taken)


def why_untrainable(code: Code, operation: str) -> str:
    """Why a drawn code cannot be trained; empty if it can."""
    if operation != "addition":
        return "Drawn codes are for addition. Choose it in Settings."
    return obstacle(code)


@lru_cache(maxsize=1)
def _trainable(drawn: tuple[Code, ...], operation: str) -> Mapping[str, Code]:
    return CODES | {code.name: code for code in drawn if not why_untrainable(code, operation)}


@dataclass(frozen=True)
class NamedStudy:
    name: str
    study: Study
    beside: int = 0  # the id of another that shares its plots


@dataclass(frozen=True, eq=False)
class OpenWork:
    settings: Settings
    code: str = FIRST_CODE  # the chosen one
    seed: int = 0
    drawn: tuple[Code, ...] = ()  # the user's own codes
    histories: Mapping[str, History] = field(default_factory=dict)  # by code; none at epoch 0
    ghosts: Mapping[str, History] = field(default_factory=dict)  # from before a setting changed
    studies: Mapping[int, NamedStudy] = field(default_factory=dict)
    study: int = 0  # the one on show
    left_out: frozenset[str] = frozenset()  # of the next study, so a newly drawn code joins it
    networks: int | None = None  # of each code in the next study, once the user has chosen
    predictions: Mapping[str, Prediction] = field(default_factory=dict)  # by title
    tables: Mapping[int, HumanTable] = field(default_factory=dict)  # imported or collected
    people: int | str = ""  # the chosen table: the id of one of those, or a built-in one's name
    lab_options: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)  # by experiment
    test_form: str = "short"
    test_address: str = ""  # of the timed test's web page, as it was typed

    @property
    def codes(self) -> Mapping[str, Code]:
        """Those that can be trained now. No part ever meets an unfinished one among them."""
        return _trainable(self.drawn, self.settings.operation)

    def is_outdated(self, history: History) -> bool:
        """Was it trained under other settings or rules, or on other patterns, than the present?"""
        network = history.network
        retuned = network.settings.values("training") != self.settings.values("training")
        return history.outdated or retuned or network.layout.code != self.codes.get(network.code)

    def needs_measuring(self, history: History) -> bool:
        return history.network.settings.values("recall") != self.settings.values("recall")

    def with_settings(self, settings: Settings) -> Self:
        """A curve that is about to be measured again stays, as a ghost."""
        work, history = replace(self, settings=settings), self.histories.get(self.code)
        if history and work.needs_measuring(history):
            return replace(work, ghosts={**self.ghosts, self.code: history})
        return work

    def without_network(self, code: str) -> Self:
        """Its curve stays as a ghost if its successor will differ."""
        histories = dict(self.histories)
        old = histories.pop(code, None)
        if old and (self.is_outdated(old) or self.needs_measuring(old)):
            return replace(self, histories=histories, ghosts={**self.ghosts, code: old})
        return replace(self, histories=histories)

    def consistent(self) -> Self:
        """With what must hold after any change, be it an edit, an undo or the opening of a file."""
        there = {*BUILT_IN_CODES, *self.codes, *(code.name for code in self.drawn)}
        code = self.code if self.code in self.codes else FIRST_CODE
        return replace(
            self,
            code=code,
            seed=self.histories[code].network.seed if code in self.histories else self.seed,
            histories={name: kept for name, kept in self.histories.items() if name in there},
            ghosts={name: kept for name, kept in self.ghosts.items() if name in there},
            studies=_studies_named_apart(self.studies),
            study=self.study if self.study in self.studies else max(self.studies, default=0),
            tables=_tables_named_apart(self.tables),
        )


def _studies_named_apart(studies: Mapping[int, NamedStudy]) -> dict[int, NamedStudy]:
    """In the order of their ids. Of two with one name, the last to be added gives way."""
    named: dict[int, NamedStudy] = {}
    for study_id, kept in studies.items():
        name = free_name(kept.name, [other.name for other in named.values()])
        named[study_id] = replace(kept, name=name)
    return dict(sorted(named.items()))


def _tables_named_apart(tables: Mapping[int, HumanTable]) -> dict[int, HumanTable]:
    """The same for tables, which also give way to the built-in ones."""
    named: dict[int, HumanTable] = {}
    for table_id, table in tables.items():
        others = (*builtin_tables(), *named.values())
        name = free_name(table.name, [text for t in others for text in (t.name, t.title)])
        named[table_id] = table if name == table.name else replace(table, name=name, title=name)
    return dict(sorted(named.items()))
