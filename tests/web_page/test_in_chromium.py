import random
import time

import numpy as np
import pytest

from mentalbm.analysis.own_effects import own_effects
from mentalbm.human.reading.importing import import_tables
from mentalbm.human.timed_test.forms import PRACTICE, Pace, form_items, rest_after
from mentalbm.human.timed_test.result_code import find_codes, result_code
from mentalbm.human.timed_test.run import HEADER, LOST_FOCUS, Run, Trial

ITEMS = (*PRACTICE, *form_items("short"))
NICKNAME = '=Zoë <b>"Z", 李'


def rows_of(student):
    (found,) = find_codes(student.code())
    return [dict(zip(HEADER, row, strict=True)) for row in found.rows]


def script():
    """For each trial, whether it is answered rightly and after how many milliseconds."""
    rng = random.Random(0)
    steps = [
        (place % 13 != 5, 700 + 40 * (i.a + i.b) - 250 * (i.a == i.b) + rng.uniform(-150, 150))
        for place, i in enumerate(ITEMS)
    ]
    counted = [p for p, i in enumerate(ITEMS) if p >= len(PRACTICE) and i.true and steps[p][0]]
    for place, ms in zip(counted, (120, 6000, 4900), strict=False):  # one for each rule of cleaning
        steps[place] = (True, ms)
    return steps


def downloaded(student):
    student.element("download").click()
    while not (files := list(student.folder.glob("mentalbm-*.csv"))):
        time.sleep(0.02)
    return files[0]


@pytest.mark.parametrize("touch", [True, False], ids=["touch", "keys"])
def test_scripted_delays_come_back_in_the_imported_table(student, site, touch, tmp_path_factory):
    student.open(site.url if touch else None, touch)
    assert not {"size", "tie", "ties", "effect"} & set(
        student.js("return document.body.innerText.toLowerCase().match(/[a-z]+/g)")
    )
    assert ("Tap True" if touch else "Press J") in student.element("welcome").text
    student.start(NICKNAME)
    for item, (right, ms) in zip(ITEMS, script(), strict=True):
        shown = student.see()
        assert shown["text"] == item.text
        student.answer(shown, right, ms)
    assert student.look()["screen"] == "result"

    rows = rows_of(student)
    measured = [float(row["rt_ms"]) for row in rows]
    assert [row["correct"] == "1" for row in rows] == [right for right, _ in script()]
    # Chromium moves a stamp between two clocks, and a busy machine can stop it between readings.
    errors = np.abs(np.subtract(measured, [ms for _, ms in script()]))
    assert np.percentile(errors, 95) < 2

    desktop = Run(tmp_path_factory.mktemp("desktop"), NICKNAME, "short")
    desktop.id = rows[0]["mentalbm_run"]
    desktop.trials = [
        Trial(item, item.true == right, ms, place < len(PRACTICE))
        for place, (item, (right, _), ms) in enumerate(zip(ITEMS, script(), measured, strict=True))
    ]
    desktop.save_copy(desktop.path)
    file = downloaded(student)
    assert file.read_bytes() == desktop.path.read_bytes()
    assert student.code() == result_code(desktop.id, NICKNAME, "short", desktop.trials)

    effects = own_effects(desktop.trials)
    pasted = student.folder / "chat.txt"
    pasted.write_text(f"[10:42] Zoë: here it is {student.code()} thanks\n", encoding="utf-8")
    for source in (file, pasted):
        (table,) = import_tables([source])
        assert sorted(table.rt_ms) == pytest.approx(sorted(effects.rt_ms))
    assert len(effects.left_out) == 6
    for name, effect in (("size-effect", effects.slope), ("tie-effect", effects.tie_effect)):
        value, low, high = student.js(
            f"return document.getElementById('{name}').textContent.replaceAll('−', '-')"
            r".match(/[+-]\d+/g).map(Number)"
        )
        assert value == round(effect.value)
        slack = 1 + 0.1 * (effect.high - effect.low)  # the two bootstraps draw differently
        assert (low, high) == pytest.approx((effect.low, effect.high), abs=slack)
    assert "you were faster on ties" in student.element("tie-effect").text

    assert student.js("return document.documentElement.scrollWidth <= innerWidth")
    assert student.js("return refused") == []
    assert student.requests() == [student.browser.current_url]
    assert site.asked == ["/test.html"] * touch


def test_real_waits_at_the_real_pace(student):
    pace = Pace(feedback=0)
    student.open(touch=True, pace=pace)
    student.start()
    assert student.box("true")["height"] > 150
    assert student.box("true")["bottom"] <= 640
    waits, expected = (0.25, 0.6), []
    for wait in waits:
        shown = student.see()
        assert shown["now"] - shown["before"]["frame"] > pace.fixation - 20
        time.sleep(wait)
        student.answer(shown)
        expected.append(student.js("return pressedAt") - shown["frame"])
    measured = student.js("return run.trials.map((trial) => trial.tenths / 10)")
    assert measured == pytest.approx(expected, abs=0.3)
    assert all(ms >= 1000 * wait for ms, wait in zip(measured, waits, strict=True))


def test_only_a_fresh_press_on_an_equation_counts(student):
    student.open(pace=Pace(0, 0, 60_000))
    student.start()
    shown = student.see()
    student.press("j", timestamp=student.epoch_seconds(shown["frame"] - 50))  # delivered late
    student.press("j", autoRepeat=True)
    student.press("j", modifiers=1)  # with Alt
    student.press(" ")
    assert student.element("remark").text == ""
    student.press("ArrowLeft")
    student.press("ArrowRight")
    assert student.element("remark").text == "✗ This one is true"
    assert student.js("return run.trials.length") == 1


def test_hiding_and_reloading_lose_only_the_equation_that_showed(student, site):
    browser = student.browser
    student.open(site.url)
    student.start()
    student.skim(len(PRACTICE) + 1)
    hidden, own_tab = student.see(), browser.current_window_handle
    student.js("addEventListener('blur', (event) => event.stopImmediatePropagation(), true)")
    browser.switch_to.new_window("tab")
    browser.close()
    browser.switch_to.window(own_tab)
    student.wait_for("document.getElementById('heading').textContent === 'Paused'")
    student.skim(1)
    reloaded = student.see()
    browser.refresh()
    assert student.element("heading").text == "Welcome back, ann"
    student.skim(1)
    student.see()
    student.press("Escape")
    assert student.element("score").text == "Stopped after 5 of 72: 3 of 5 right"
    assert "Too few trials" in student.element("size-effect").text
    rows = rows_of(student)
    assert [row["problem"] for row in rows] == [item.text for item in ITEMS[: len(PRACTICE) + 5]]
    lost = [row["problem"] for row in rows if row["discarded"] == LOST_FOCUS]
    assert lost == [hidden["text"], reloaded["text"]]

    code = student.code()
    browser.refresh()
    student.send("Browser.grantPermissions", permissions=["clipboardReadWrite"], origin=site.url)
    student.element("copy").click()
    student.wait_for("document.getElementById('copied').textContent")
    assert student.js("return navigator.clipboard.readText()") == code
    student.element("again").click()
    student.start("")
    assert student.js("return run.nickname") == "ann"
    assert student.js("return run.id") != rows[0]["mentalbm_run"]


def test_the_whole_table_has_a_rest(student):
    student.open(form="full")
    student.start()
    done = len(PRACTICE) + rest_after("full") - 1
    student.js(f"pause(); run.trials = Array({done}).fill({{said: true, tenths: 9000}})")
    student.skim(1)
    assert student.look()["screen"] == "waiting"
    assert student.element("heading").text == "Half way"
    student.see()
    student.press("Escape")
    assert rows_of(student)[-1]["problem"] == form_items("full")[80].text


def test_a_browser_that_keeps_nothing_says_so_and_still_works(student):
    refusal = "Object.defineProperty(window, 'localStorage', {get() { throw Error('denied'); }})"
    student.send("Page.addScriptToEvaluateOnNewDocument", source=refusal)
    student.open()
    assert "do not reload" in student.element("welcome").text
    student.start()
    student.skim(2)


def test_the_policy_refuses_requests(student, site):
    student.open(site.url)
    student.js("fetch('/more').catch(() => {}); new Image().src = '/picture'")
    student.wait_for("refused.length === 2")
    assert site.asked == ["/test.html"]
    assert student.browser.get_log("browser")
