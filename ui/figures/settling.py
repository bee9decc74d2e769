"""The former home of the Settle page's figures, until its importers have moved."""

from .course import course_figure as course_figure
from .diagram import diagram_figure as diagram_figure
from .race import race_figure as race_figure
from .race import race_result as race_result
from .recall import answers_figure as answers_figure
from .recall import times_figure as times_figure
from .settled import Damage as Damage
from .settled import SettledProblem as SettledProblem


def explanation(settled: SettledProblem) -> str:
    return settled.network.traits.stopping_explanation
