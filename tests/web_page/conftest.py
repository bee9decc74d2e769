"""A student at a real browser, on pages that are served from this machine alone."""

import os
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from selenium.webdriver import ActionChains, Keys

from mentalbm.human.timed_test.forms import Pace
from mentalbm.web_page.build import web_page
from tests.web_page import browsers

BROWSER = os.environ.get("MENTALBM_BROWSER", "chromium")
HURRIED = Pace(0, 0, 0, 0)

# Notes, apart from the page's own script, each thing shown and when its frame began. With
# `scripted`, the next press seems to have been made at `stamp` and handled at `now`.
WATCHER = """
Object.assign(window, {seen: [], refused: [], errors: [], scripted: null});
addEventListener("securitypolicyviolation", (event) => refused.push(event.blockedURI));
addEventListener("error", (event) => errors.push(event.message));
window.clock = performance.now.bind(performance);
window.currentRun = () => run; // Firefox's driver cannot see the page's variables
window.keptTimes = () => keptPoints(run.trials).map((point) => point.ms);
for (const type of ["keydown", "pointerdown"]) {
  addEventListener(type, (event) => {
    window.pressed = {stamp: event.timeStamp, now: clock()};
    if (!scripted) return;
    Object.defineProperty(event, "timeStamp", {value: scripted.stamp});
    performance.now = () => scripted.now;
  }, true);
  addEventListener(type, () => setTimeout(() => (scripted = null)), true);
}
addEventListener("DOMContentLoaded", () => {
  const equation = document.getElementById("equation");
  new MutationObserver(() => {
    performance.now = clock;
    seen.push({text: equation.textContent, frame: shownAt, now: clock()});
  }).observe(equation, {childList: true});
});
"""
# Waits for an equation that is not yet answered, or for another screen.
NEXT = """
const done = arguments[0];
(function look() {
  const screen = document.querySelector("section:not([hidden])").id;
  const [before, last] = [seen.at(-2), seen.at(-1)];
  if (screen !== "stage") done({screen});
  else if (before?.text === "•" && last.text.includes("=")) done({screen, ...last, before});
  else setTimeout(look, 2);
})();
"""
# Answers the coming equations within the page, which is far quicker than through the driver.
PLAY = """
const [presses, done] = arguments;
(function look() {
  const [before, last] = [seen.at(-2), seen.at(-1)];
  if (!presses.length) return done();
  if (!document.getElementById("waiting").hidden) document.getElementById("go-on").click();
  else if (before?.text === "•" && last.text.includes("=")) {
    const [code, ms] = presses.shift();
    window.scripted = {stamp: last.frame + ms, now: last.frame + ms + 30};
    document.body.dispatchEvent(new KeyboardEvent("keydown", {code, bubbles: true}));
  }
  setTimeout(look, 2);
})();
"""


class Student:
    def __init__(self, browser, site, downloads):
        self.browser, self.site, self.downloads, self.touch = browser, site, downloads, False
        self.js = browser.execute_script

    def open(self, touch=False, form="short", pace=HURRIED, first="", as_file=False):
        """The script `first` runs before the page's own."""
        self.touch = touch
        if touch and BROWSER != "chromium":
            pytest.skip("Only Chromium can play a phone")
        if touch:
            screen = {"width": 360, "height": 640, "deviceScaleFactor": 1, "mobile": True}
            self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
            self.browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
        page = self.site.folder / "test.html"
        text = web_page(form, pace).replace("</head>", f"<script>{WATCHER}{first}</script></head>")
        page.write_text(text, encoding="utf-8")
        self.browser.get(page.as_uri() if as_file else f"{self.site.url}/test.html")

    def text(self, selector="body"):
        """As far as it is visible."""
        return self.js("return document.querySelector(arguments[0]).innerText", selector)

    def box(self, selector):
        script = "return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()"
        return self.js(script, selector)

    def click(self, selector):
        self.browser.find_element("css selector", selector).click()

    def tap(self, selector):
        box = self.box(selector)
        point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for kind, points in (("touchStart", [point]), ("touchEnd", [])):
            event = {"type": kind, "touchPoints": points}
            self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", event)

    def press(self, key):
        ActionChains(self.browser, duration=0).send_keys(key).perform()

    def start(self, nickname="ann"):
        self.js("document.getElementById('nickname').value += arguments[0]", nickname)
        self.click("#nickname")
        self.browser.find_element("id", "nickname").send_keys(Keys.ENTER)
        self.wait_for("document.getElementById('welcome').hidden")

    def wait_for(self, condition):
        self.browser.execute_async_script(
            f"const look = () => ({condition}) ? arguments[0]() : setTimeout(look, 2); look();"
        )

    def look(self):
        return self.browser.execute_async_script(NEXT)

    def see(self):
        """The next equation, after going on from any break."""
        while (shown := self.look())["screen"] == "waiting":
            self.tap("#go-on") if self.touch else self.press(" ")
            self.wait_for("document.getElementById('waiting').hidden")
        return shown

    def script_press(self, stamp, now):
        self.js("window.scripted = arguments[0]", {"stamp": stamp, "now": now})

    def answer(self, shown, right=True):
        a, _, b, _, claimed = shown["text"].split()
        said = (int(a) + int(b) == int(claimed)) == right
        if self.touch:
            self.tap(f"#{str(said).lower()}")
        else:
            self.press("j" if said else "f")
        self.wait_for(f"seen.at(-1).now > {shown['now']} || seen.at(-1).text === ''")

    def play(self, trials):
        presses = [("KeyJ" if trial.said_true else "KeyF", trial.rt_ms) for trial in trials]
        self.browser.execute_async_script(PLAY, presses)

    def skim(self, count):
        for _ in range(count):
            self.answer(self.see())

    def stop(self):
        self.press(Keys.ESCAPE)
        self.wait_for("!document.getElementById('asking').hidden")
        self.click("#yes")

    def code(self):
        return self.js("return document.getElementById('code').value")

    def download(self):
        """The saved file. WebKit would ask where to save, so it is caught on its way there."""
        if BROWSER == "webkit":
            self.js("""URL.createObjectURL = (blob) => (window.saved = blob, "#");
                HTMLAnchorElement.prototype.click = function () { saved.name = this.download; };""")
        self.click("#download")
        if BROWSER == "webkit":
            name, content = self.js(
                "return saved.arrayBuffer().then((all) => [saved.name, [...new Uint8Array(all)]])"
            )
            (self.downloads / name).write_bytes(bytes(content))
        pattern = f"mentalbm-*{self.js('return currentRun().id')}.csv"
        while not (files := [file for file in self.downloads.glob(pattern) if file.stat().st_size]):
            time.sleep(0.02)
        return files[0]


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="session")
def browser(downloads):
    with getattr(browsers, BROWSER)(downloads) as started:
        yield started


@pytest.fixture
def student(browser, site, downloads):
    """In a window of their own, in which no script may fail."""
    first = browser.current_window_handle
    browser.switch_to.new_window("window")  # WebKit would leave a tab hidden
    student = Student(browser, site, downloads)
    yield student
    errors = student.js("return window.errors ?? []")
    browser.close()
    browser.switch_to.window(first)
    assert not errors


@pytest.fixture
def site(tmp_path):
    """A server of the test's folder. Its `asked` lists the paths that were requested."""

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            server.asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        server.asked, server.folder = [], tmp_path
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
