"""What the window hears of steps that run faster than it looks."""

from mentalbm.jobs.steps import Progress
from tests.ui.driver import finish, wait_until
from ui.workspace.computation import Computation


def test_a_partial_result_outlasts_the_steps_after_it_and_is_told_once(bare_workspace):
    result, heard, go_on = Computation(bare_workspace.worker), [], [True]
    result.arrived.connect(heard.append)

    def steps():
        yield Progress(0.1, "half")
        while go_on:
            yield Progress(0.4 if heard else 0.2)
        return "whole"

    result.start(steps())
    wait_until(lambda: result.fraction == 0.4, "later steps")
    go_on.clear()
    finish(bare_workspace)
    assert heard == ["half", "whole"]


def test_the_old_result_stays_stale_until_the_newest_request_is_answered(bare_workspace):
    figure, begun = Computation(bare_workspace.worker), []

    def steps(name):
        begun.append(name)
        while name == "endless":
            yield Progress(0)
        return name

    figure.ask("first", steps("first"))
    finish(bare_workspace)
    for name in ("endless", "skipped", "newest", "newest"):
        figure.ask(name, steps(name))
    assert (figure.value, figure.stale, figure.busy) == ("first", True, True)
    finish(bare_workspace)
    assert (figure.value, figure.stale, figure.busy) == ("newest", False, False)
    assert begun == ["first", "endless", "newest"]
