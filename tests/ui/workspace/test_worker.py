"""What the window hears of steps that run faster than it looks."""

from mentalbm.jobs.steps import Progress
from ui.workspace.computation import Computation


def test_a_partial_result_outlasts_the_steps_after_it_and_is_told_once(driver):
    heard, go_on = [], [True]

    def steps():
        yield Progress(0.1, "half")
        while go_on:
            yield Progress(0.2 + 0.1 * min(len(heard), 2))
        return "whole"

    driver.workspace.worker.start(steps(), heard.append)
    driver.wait_until(lambda: heard and heard[-1].fraction > 0.35, "later steps")
    go_on.clear()
    driver.wait_until_idle()
    assert [each.partial for each in heard if each.partial] == ["half", "whole"]


def test_the_old_result_stays_stale_until_the_newest_request_is_answered(driver):
    figure, begun = Computation(driver.workspace.worker), []

    def steps(name):
        begun.append(name)
        while name == "endless":
            yield Progress(0)
        return name

    figure.ask("first", steps("first"))
    driver.wait_until_idle()
    for name in ("endless", "skipped", "newest", "newest"):
        figure.ask(name, steps(name))
    assert (figure.value, figure.stale, figure.busy) == ("first", True, True)
    driver.wait_until_idle()
    assert (figure.value, figure.stale, figure.busy) == ("newest", False, False)
    assert begun == ["first", "endless", "newest"]
