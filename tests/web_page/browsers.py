"""Starts real browsers, with nothing of their own to fetch. Each is a context manager."""

import json
import os
import shutil
import socket
import subprocess
import time
import warnings
from contextlib import contextmanager

import pytest
from selenium import webdriver

CHROMIUM_FLAGS = (
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)  # fmt: skip
FIREFOX_PREFERENCES = {
    "marionette.port": 0,  # any free one
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "app.normandy.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}


def find_program(*names):
    for name in names:
        if path := shutil.which(name):
            return path
    missing = pytest.fail if os.environ.get("MENTALBM_NEEDS_BROWSER") else pytest.skip
    return missing(f"{names[0]} is not on the PATH")


def chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = find_program("chromium", "chromium-browser", "google-chrome")
    for flag in CHROMIUM_FLAGS:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # root cannot start it otherwise
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    return webdriver.Chrome(options, webdriver.ChromeService(find_program("chromedriver")))


@contextmanager
def webkit(downloads):
    """WebKitGTK's MiniBrowser, which needs a screen and takes no folder for downloads."""
    service = webdriver.WebKitGTKService(find_program("WebKitWebDriver"))
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # Selenium's own
        started = webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)
    with started:
        yield started


@contextmanager
def firefox(downloads):
    profile = downloads / "profile"
    profile.mkdir()
    preferences = FIREFOX_PREFERENCES | {"browser.download.dir": str(downloads)}
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in preferences.items()]
    (profile / "user.js").write_text("\n".join(lines))
    program = find_program("firefox-esr", "firefox")
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    environment = os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}  # or it keeps its own server
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            port = profile / "MarionetteActivePort"
            while not (port.exists() and port.read_text()):
                assert process.poll() is None, "Firefox did not start"
                time.sleep(0.1)
            address = ("127.0.0.1", int(port.read_text()))
            with socket.create_connection(address) as link, link.makefile("rwb") as stream:
                yield webdriver.Remote(Marionette(stream), options=webdriver.FirefoxOptions())
        finally:
            process.terminate()


class Marionette:
    """Passes Selenium's commands to Firefox itself, since Debian has no geckodriver."""

    NAMES = {  # noqa: RUF012
        "newSession": "NewSession", "get": "Navigate", "refresh": "Refresh",
        "w3cExecuteScript": "ExecuteScript", "w3cExecuteScriptAsync": "ExecuteAsyncScript",
        "findElement": "FindElement", "clickElement": "ElementClick",
        "sendKeysToElement": "ElementSendKeys", "actions": "PerformActions",
        "newWindow": "NewWindow", "close": "CloseWindow", "switchToWindow": "SwitchToWindow",
        "w3cGetCurrentWindowHandle": "GetWindowHandle", "switchToFrame": "SwitchToFrame",
    }  # fmt: skip

    def __init__(self, stream):
        self.stream = stream
        self.read()  # its greeting

    def read(self):
        length = b""
        while (character := self.stream.read(1)) not in (b":", b""):
            length += character
        return json.loads(self.stream.read(int(length)))

    def execute(self, command, parameters):
        request = json.dumps([0, 0, f"WebDriver:{self.NAMES[command]}", parameters]).encode()
        self.stream.write(b"%d:%b" % (len(request), request))
        self.stream.flush()
        *_, error, result = self.read()
        assert not error, error
        return result if isinstance(result, dict) and "value" in result else {"value": result}
