import json
import random
import re
import time
import unicodedata

import pytest
from selenium.webdriver import Keys

from mentalbm.analysis.curves import Times
from mentalbm.analysis.effects import effects
from mentalbm.human.reading.importing import import_tables
from mentalbm.human.timed_test.forms import PRACTICE, Pace, form_items, rest_after
from mentalbm.human.timed_test.result_code import find_codes, result_code
from mentalbm.human.timed_test.run import HEADER, LOST_FOCUS, Run, Trial

ITEMS = (*PRACTICE, *form_items("short"))
NICKNAME = '=Zoë <b>"Z", 李'
EFFECT_WORDS = re.compile(r"\b(size|ties?|effect)\b", re.IGNORECASE)


def rows_of(student):
    (found,) = find_codes(student.code())
    return [dict(zip(HEADER, row, strict=True)) for row in found.rows]


def numbers_in(text):
    return [int(number) for number in re.findall(r"-?\d+", text.replace("−", "-"))]


def scripted_trials():
    rng = random.Random(0)
    trials = []
    for place, item in enumerate(ITEMS):
        ms = 700 + 40 * (item.a + item.b) - 250 * (item.a == item.b) + rng.randint(-150, 150)
        trials.append(Trial(item, item.true == (place % 13 != 5), ms, place < len(PRACTICE)))
    kept = [trial for trial in trials[len(PRACTICE) :] if trial.item.true and trial.correct]
    for trial, ms in zip(kept, (120, 6000, 4900), strict=False):  # one for each rule of cleaning
        trials[trials.index(trial)] = Trial(trial.item, True, ms)
    return trials


def open_with_old_run(student, answered, form="short"):
    """The browser holds otter's run with only right answers, as the page of 0.3.0 kept it."""
    items = (*PRACTICE, *form_items(form))[: len(PRACTICE) + answered]
    trials = [{"said": item.true, "tenths": 9000 + 100 * item.a} for item in items]
    run = {"id": "r0123456789ab", "nickname": "otter", "trials": trials, "stopped": False}
    key, text = json.dumps(f"mentalbm 1 {form} /test.html"), json.dumps(json.dumps(run))
    student.open(form=form, first=f"if (!localStorage.length) localStorage[{key}] = {text};")


def test_scripted_delays_come_back_in_the_imported_table(student, tmp_path):
    student.open(as_file=True)
    assert not EFFECT_WORDS.search(student.text())
    student.start(unicodedata.normalize("NFD", NICKNAME))
    trials = scripted_trials()
    student.play(trials[:-5])
    for trial in trials[-5:]:  # by real keys
        shown = student.see()
        assert shown["text"] == trial.item.text
        student.script_press(shown["frame"] + trial.rt_ms, shown["frame"] + trial.rt_ms + 30)
        student.answer(shown, trial.correct)
    assert student.look()["screen"] == "result"

    desktop = Run(tmp_path, NICKNAME, "short")
    desktop.id, desktop.trials = rows_of(student)[0]["mentalbm_run"], trials
    desktop.save_copy(desktop.path)
    file = student.download()
    assert file.name.split("-")[:-1] == desktop.path.name.split("-")[:-1]
    assert file.read_bytes() == desktop.path.read_bytes()
    assert student.code() == result_code(desktop.id, NICKNAME, "short", trials)

    pasted = tmp_path / "chat.txt"
    pasted.write_text(f"[10:42] Zoë: here it is {student.code()} thanks\n", encoding="utf-8")
    kept = student.js("return keptTimes()")
    assert len(kept) == sum(trial.item.true and trial.correct for trial in trials[8:]) - 3
    for source in (file, pasted):
        (table,) = import_tables([source])
        assert sorted(table.rt_ms) == pytest.approx(sorted(kept))
    own = effects(Times.of_people(table))
    for name, effect in (("#size-effect", own.slope), ("#tie-effect", own.tie_effect)):
        value, low, high = numbers_in(student.text(name))[-3:]
        assert value == round(effect.value)
        slack = 1 + 0.1 * (effect.high - effect.low)  # the two bootstraps draw differently
        assert (low, high) == pytest.approx((effect.low, effect.high), abs=slack)
    assert "you were faster on ties" in student.text()
    assert student.js("return refused") == []


@pytest.mark.parametrize("touch", [True, False], ids=["touch", "keys"])
def test_real_waits_are_measured(student, touch):
    pace = Pace(200, 0, 0, 0)
    student.open(touch, pace=pace)
    assert ("Tap True" if touch else "Press J") in student.text()
    student.start("W" * 40)
    assert student.js("return document.documentElement.scrollWidth <= innerWidth")
    assert student.box("#stop")["right"] <= student.js("return innerWidth")
    if touch:
        assert student.box("#true")["height"] > 150
        assert student.box("#true")["bottom"] <= 640
    for item, wait, said in zip(ITEMS, (100, 250), (True, False), strict=False):
        shown = student.see()
        assert shown["now"] - shown["before"]["now"] > 0.8 * pace.fixation
        assert -1 <= shown["now"] - shown["frame"] < 250
        time.sleep(wait / 1000)
        student.answer(shown, right=said == item.true)
        trial, pressed = student.js("return [currentRun().trials.at(-1), pressed]")
        assert trial["said"] == said
        assert trial["tenths"] / 10 >= wait
        if 0 <= pressed["now"] - pressed["stamp"] < 100:  # as it is, except on a very busy machine
            assert trial["tenths"] / 10 == pytest.approx(pressed["stamp"] - shown["frame"], abs=1)
    student.js("""const script = document.createElement("script");
        script.text = "fetch('/more').catch(() => {}); new Image().src = '/picture'";
        document.body.append(script);""")
    student.wait_for("refused.length === 2")  # by the page's policy
    assert student.site.asked == ["/test.html"]


def test_a_stamp_far_from_the_clock_is_not_believed(student):
    other_clock = """const request = requestAnimationFrame;
        window.requestAnimationFrame = (draw) => request((stamp) => draw(stamp + 1e9));"""
    student.open(first=other_clock)
    student.start()
    for stamp_ahead_by, expected_ms in ((-50, 850), (-800, 900), (None, 900), (1.8e12, 900)):
        shown = student.see()
        assert shown["frame"] == pytest.approx(shown["now"], abs=250)
        now = shown["frame"] + 900
        student.script_press(0 if stamp_ahead_by is None else now + stamp_ahead_by, now)
        student.answer(shown)
        assert student.js("return currentRun().trials.at(-1).tenths / 10") == expected_ms


def test_only_a_fresh_press_in_the_place_of_j_or_f_counts(student):
    def send(**event):
        script = "document.body.dispatchEvent(new KeyboardEvent('keydown', arguments[0]))"
        student.js(script, event | {"bubbles": True})

    student.open(pace=Pace(0, 0, 60_000, 60_000))
    student.start()
    shown = student.see()
    student.script_press(shown["frame"] - 50, shown["frame"] + 20)  # delivered late
    student.press("j")
    student.js("performance.now = clock")
    send(key="j", code="KeyJ", repeat=True)
    send(key="j", code="KeyJ", altKey=True)
    send(key="j", code="KeyC")  # Dvorak
    student.press(" ")
    assert student.js("return currentRun().trials") == []
    send(key="а", code="KeyF")  # Russian
    student.press(Keys.ARROW_RIGHT)
    assert student.js("return currentRun().trials.map((trial) => trial.said)") == [False]


def test_leaving_loses_only_the_equation_that_showed_and_is_no_mistake(student):
    browser = student.browser
    open_with_old_run(student, answered=1)
    hidden, own_tab = student.see(), browser.current_window_handle
    browser.switch_to.new_window("tab")
    browser.close()
    browser.switch_to.window(own_tab)
    student.wait_for("document.getElementById('heading').textContent === 'Paused'")
    assert "otter" in student.text()
    student.click("#heading")  # which takes the focus from the button
    student.skim(1)
    reloaded = student.see()
    browser.refresh()
    student.skim(1)
    stopped = student.see()
    student.stop()
    assert numbers_in(student.text("#score")) == [6, 72, 3, 3]
    assert numbers_in(student.text("#discarded")) == [3]
    assert "Too few trials" in student.text()
    rows = rows_of(student)
    assert [row["problem"] for row in rows] == [item.text for item in ITEMS[: len(PRACTICE) + 6]]
    lost = [row["problem"] for row in rows if row["discarded"] == LOST_FOCUS]
    assert lost == [hidden["text"], reloaded["text"], stopped["text"]]


def test_a_second_student_has_a_run_of_their_own_and_the_first_can_still_go_on(student):
    open_with_old_run(student, answered=10)
    assert student.text("#go-on") == "Go on as otter"
    student.click("#someone-else")
    student.start("heron")
    student.play(scripted_trials()[: len(PRACTICE) + 1])
    student.stop()
    assert {row["nickname"] for row in rows_of(student)} == {"heron"}
    student.browser.refresh()
    student.click("#runs li:last-child .open")
    assert student.see()["text"] == ITEMS[len(PRACTICE) + 10].text
    student.stop()
    whose = {(row["mentalbm_run"], row["nickname"]) for row in rows_of(student)}
    assert whose == {("r0123456789ab", "otter")}


def test_a_result_is_kept_until_removed_and_its_effects_are_not_shown_to_the_next(student):
    open_with_old_run(student, answered=71)
    student.skim(1)
    assert student.look()["screen"] == "result"
    assert "otter" in student.text()
    assert EFFECT_WORDS.search(student.text())
    code = student.code()
    student.js("document.dispatchEvent(new Event('visibilitychange'))")
    assert not EFFECT_WORDS.search(student.text())
    student.click("#again")
    student.start("")
    assert student.text("#stage .name") == "anonymous"
    student.stop()  # in the practice, which leaves nothing
    student.browser.refresh()
    assert not EFFECT_WORDS.search(student.text())
    student.click(".open")
    assert student.code() == code
    assert not EFFECT_WORDS.search(student.text())
    student.click("#reveal")
    assert EFFECT_WORDS.search(student.text())
    student.click("#again")
    for answer, runs_left in (("#no", 1), ("#yes", 0)):
        student.click(".remove")
        student.click(answer)
        assert student.js("return localStorage.length") == runs_left


def test_stopping_asks_first_and_works_in_the_rest(student):
    open_with_old_run(student, rest_after("full") - 1, "full")
    student.skim(1)
    assert student.look()["screen"] == "waiting"
    student.press(Keys.ESCAPE)
    assert student.look()["screen"] == "asking"
    student.press(Keys.ESCAPE)
    assert student.text("#heading") == "Half way"
    student.see()
    student.click("#stop")
    student.click("#no")
    assert student.look()["screen"] == "stage"
    student.browser.refresh()
    student.click("#stop-waiting")
    student.click("#yes")
    assert len(rows_of(student)) == len(PRACTICE) + rest_after("full") + 2


def test_a_tab_follows_its_run_in_another_tab(student):
    browser = student.browser
    open_with_old_run(student, answered=1)
    first_tab = browser.current_window_handle
    browser.switch_to.new_window("window")
    browser.get(f"{student.site.url}/test.html")
    student.skim(2)
    student.stop()
    code = student.code()
    browser.close()
    browser.switch_to.window(first_tab)
    student.wait_for("!document.getElementById('result').hidden")
    assert student.code() == code


def test_a_frame_that_keeps_and_saves_nothing_says_so_and_the_code_can_be_copied(student):
    student.open()
    frame = '<iframe sandbox="allow-scripts" src="test.html" width="600" height="600"></iframe>'
    course = f'<link rel="icon" href="data:,">{frame}<input>'
    (student.site.folder / "course.html").write_text(course)
    student.browser.get(f"{student.site.url}/course.html")
    student.browser.switch_to.frame(0)
    assert "do not reload" in student.text()
    student.start("नि\u200cधि")
    student.play(scripted_trials()[: len(PRACTICE) + 1])
    student.stop()
    student.click("#again")
    student.click(".open")
    student.click("#download")
    assert "block" in student.text("#status.warning")
    assert student.js("return csvName(currentRun())").startswith("mentalbm-नि\u200cधि-r")
    student.click("#copy")
    student.wait_for("!document.querySelector('#status.warning')")
    code = student.code()
    student.browser.switch_to.default_content()
    student.browser.find_element("css selector", "input").send_keys(Keys.CONTROL, "v")
    assert student.js("return document.querySelector('input').value") == code
