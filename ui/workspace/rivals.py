"""The networks that stand beside people: a study's, the live one, or one trained for the table."""

from collections.abc import Callable
from typing import NamedTuple

from mentalbm.analysis.effects import Networks
from mentalbm.analysis.history import History

from ..figures.naming import code_word
from .computation import Computation
from .ready_network import ReadyNetwork, Recipe, train_recipe
from .state import Part, State, known
from .studies import Studies
from .training import Training


class NetworkSource(NamedTuple):
    """Measuring a study again is work for the worker, so this only says how to get them."""

    kind: str  # "study", "live", "own" or "none"
    find: Callable[..., Networks | str]  # the text says why there are none
    arguments: tuple[object, ...]

    def networks(self) -> Networks | str:
        return self.find(*self.arguments)


def no_networks(why: str = "") -> NetworkSource:
    return NetworkSource("none", str, (why,))


class Rivals(Part):
    def __init__(
        self,
        state: State,
        training: Training,
        ready: ReadyNetwork,
        studies: Studies,
        is_predicting: Callable[[], bool],
    ) -> None:
        super().__init__(state)
        self._training, self._ready, self._studies = training, ready, studies
        self._is_predicting = is_predicting
        self._own: Computation[History] = self._new_result()  # of another operation
        self._chosen = "", ""  # a code, and the study that was selected when it was chosen
        state.code_changed.connect(lambda: self._note(state.code))
        for part in (training, ready, studies):
            part.changed.connect(self.changed)
        state.lesson_changed.connect(self.changed)

    def codes(self, operation: str) -> dict[str, str]:
        """Their titles by their names: the user's codes, and those that only the study has."""
        study = self._studies.study
        theirs = {name: study.code(name) for name in self._studied(operation) if study}
        return {name: code.title for name, code in {**self._state.codes, **theirs}.items()}

    def code(self, operation: str) -> str:
        """A study that lacks the present code brings one of its own, until one is chosen."""
        (chosen, beside), studied = self._chosen, self._studied(operation)
        if beside == self._studies.selected and chosen in self.codes(operation):
            return chosen
        return self._state.code if self._state.code in studied or not studied else studied[0]

    def choose(self, code: str, operation: str) -> None:
        if known("code", code, self.codes(operation)) in self._state.codes:
            self._state.choose_code(code)
        self._note(code)

    def _note(self, code: str) -> None:
        self._chosen = code, self._studies.selected
        self.changed.emit()

    def _studied(self, operation: str) -> list[str]:
        """The study's codes, but for those whose live network is more up to date."""
        studies, study = self._studies, self._studies.study
        if not study or study.plan.settings.operation != operation:
            return []
        stale = self._state.codes if studies.retuned else studies.edited_codes
        return [code for code in study.groups if not (code in stale and code in self._state.codes)]

    def source(self, operation: str) -> NetworkSource:
        state, studies, code = self._state, self._studies, self.code(operation)
        if code in self._studied(operation) and (study := studies.study):
            settings = state.settings if studies.remeasuring else study.plan.settings
            return NetworkSource(
                "study", Networks.of_study, (study, studies.selected, code, settings)
            )
        network = f"{code_word(state.codes[code])} network"
        if operation != state.settings.operation:
            own, failure = self._own, self._own.failure
            if own.value and own.value.finished and own.answered == self._recipe(operation):
                return NetworkSource("own", Networks.of_live, (own.value,))
        else:
            history, failure = self._training.history, self._ready.failure
            if history.network.epoch and self._training.fits(history):
                return NetworkSource("live", Networks.of_live, (history,))
        if self._is_predicting():
            return no_networks("Make your prediction first.")
        return no_networks(failure or f"A {network} is learning {operation}…")

    def train_for(self, operation: str) -> None:
        """The live network trains itself. Another operation gets its own: the settings stay."""
        missing = self.source(operation).kind == "none" and not self._is_predicting()
        if missing and operation != self._state.settings.operation:
            recipe = self._recipe(operation)
            self._own.ask(recipe, train_recipe(recipe))

    def _recipe(self, operation: str) -> Recipe:
        code, state = self._state.codes[self.code(operation)], self._state
        return code, code.place, state.settings.updated({"operation": operation}), state.seed
