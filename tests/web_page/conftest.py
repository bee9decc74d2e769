"""Real Chromium, on pages that are served from this machine alone."""

import json
import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from selenium import webdriver

from mentalbm.human.timed_test.forms import Pace
from mentalbm.web_page.build import web_page

FLAGS = (
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)  # fmt: skip
HURRIED = Pace(0, 0, 0)
KEY_CODES = {"f": 70, "j": 74, "ArrowLeft": 37, "ArrowRight": 39, "Escape": 27, " ": 32}

# Notes, apart from the page's own script, each thing shown and when its frame began.
WATCHER = """
window.seen = [];
window.refused = [];
addEventListener("securitypolicyviolation", (event) => refused.push(event.blockedURI));
for (const type of ["keydown", "pointerdown"]) {
  addEventListener(type, (event) => (window.pressedAt = event.timeStamp), true);
}
addEventListener("DOMContentLoaded", () => {
  const equation = document.getElementById("equation");
  new MutationObserver(() => seen.push(
    {text: equation.textContent, frame: document.timeline.currentTime, now: performance.now()}
  )).observe(equation, {childList: true});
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


class Student:
    def __init__(self, browser, folder):
        self.browser, self.folder, self.touch = browser, folder, False
        self.js = browser.execute_script

    def send(self, command, **arguments):
        return self.browser.execute_cdp_cmd(command, arguments)

    def open(self, site=None, touch=False, form="short", pace=HURRIED):
        """From a site, or else as a file."""
        self.touch = touch
        width, height = (360, 640) if touch else (1366, 660)
        self.send(
            "Emulation.setDeviceMetricsOverride",
            width=width, height=height, deviceScaleFactor=1, mobile=touch,
        )  # fmt: skip
        self.send("Emulation.setTouchEmulationEnabled", enabled=touch)
        page = self.folder / "test.html"
        page.write_text(web_page(form, pace), encoding="utf-8")
        self.browser.get(f"{site}/test.html" if site else page.as_uri())

    def element(self, name):
        return self.browser.find_element("id", name)

    def box(self, name):
        return self.js(f"return document.getElementById('{name}').getBoundingClientRect()")

    def tap(self, name, **when):
        box = self.box(name)
        point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        self.send("Input.dispatchTouchEvent", type="touchStart", touchPoints=[point], **when)
        self.send("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[], **when)

    def press(self, key, **details):
        details |= {"key": key, "windowsVirtualKeyCode": KEY_CODES[key]}
        self.send("Input.dispatchKeyEvent", type="keyDown", **details)
        self.send("Input.dispatchKeyEvent", type="keyUp", **details)

    def start(self, nickname="ann"):
        self.element("nickname").send_keys(nickname)
        self.choose("start", lambda: self.element("nickname").send_keys("\n"))

    def choose(self, name, by_keys):
        """Use a button that leads to another screen."""
        self.tap(name) if self.touch else by_keys()
        self.wait_for(f"!document.getElementById('{name}').checkVisibility()")

    def wait_for(self, condition):
        self.browser.execute_async_script(
            f"const look = () => ({condition}) ? arguments[0]() : setTimeout(look, 2); look();"
        )

    def look(self):
        return self.browser.execute_async_script(NEXT)

    def see(self):
        """The next equation, after going on from any break."""
        while (shown := self.look())["screen"] == "waiting":
            self.choose("go-on", lambda: self.press(" "))
        return shown

    def epoch_seconds(self, page_ms):
        return self.js("return performance.timeOrigin + arguments[0]", page_ms) / 1000

    def answer(self, shown, right=True, after_ms=None):
        """With `after_ms`, the event is stamped that long after the frame, whenever it arrives."""
        a, _, b, _, claimed = shown["text"].split()
        said = (int(a) + int(b) == int(claimed)) == right
        when = {"timestamp": self.epoch_seconds(shown["frame"] + after_ms)} if after_ms else {}
        if self.touch:
            self.tap(str(said).lower(), **when)
        else:
            self.press("j" if said else "f", **when)
        self.wait_for(f"seen.at(-1).now > {shown['now']}")

    def skim(self, count):
        for _ in range(count):
            self.answer(self.see())

    def code(self):
        return self.element("code").get_property("value")

    def requests(self):
        events = (json.loads(e["message"])["message"] for e in self.browser.get_log("performance"))
        sent = [each for each in events if each["method"] == "Network.requestWillBeSent"]
        return [each["params"]["request"]["url"] for each in sent]


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program, driver = (
        next(filter(None, map(shutil.which, names)), None),
        shutil.which("chromedriver"),
    )
    if not (program and driver):
        missing = pytest.fail if os.environ.get("MENTALBM_NEEDS_BROWSER") else pytest.skip
        missing("Chromium and chromedriver are not both on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0  # it will not start in its sandbox
    for flag in (*FLAGS, *["--no-sandbox"] * as_root):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"performance": "ALL", "browser": "SEVERE"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chromium:
        chromium.set_script_timeout(60)
        yield chromium


@pytest.fixture
def student(browser, tmp_path):
    """In a tab of their own, in which no script may fail."""
    first = browser.current_window_handle
    browser.switch_to.new_window("tab")
    student = Student(browser, tmp_path)
    student.send("Page.addScriptToEvaluateOnNewDocument", source=WATCHER)
    student.send("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    student.requests()
    yield student
    errors = browser.get_log("browser")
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
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()
