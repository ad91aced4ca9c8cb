"""Real browsers, kept off the network, and a player who uses them as a person would.

They are found on the path, or at LUDARIUM_CHROMIUM and LUDARIUM_FIREFOX. With LUDARIUM_SCREENSHOTS set to a folder,
each phase is photographed there.
"""

import contextlib
import os
import re
import shutil
import threading
from pathlib import Path

import pytest

from ludarium.web.server import listen

LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 720}
COMPILING = 300_000
ECHO = 450
"""Milliseconds after which a click in the same place is no double click."""
PROGRAMS = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "firefox": ("firefox", "firefox-esr")}
CHROMIUM_OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
FIREFOX_OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5} | dict.fromkeys(
    [
        *("app.update.auto", "app.normandy.enabled", "datareporting.healthreport.uploadEnabled"),
        *("datareporting.policy.dataSubmissionEnabled", "toolkit.telemetry.enabled", "dom.push.connection.enabled"),
        *("network.captive-portal-service.enabled", "network.connectivity-service.enabled"),
        *("app.shield.optoutstudies.enabled", "nimbus.rollouts.enabled", "messaging-system.rsexperimentloader.enabled"),
        *("browser.region.update.enabled", "extensions.systemAddon.update.enabled"),
    ],
    False,
)
HARMLESS = re.compile("load resource" + "|inline style" * ("LUDARIUM_SCREENSHOTS" in os.environ))
"""A refusal that the page shows itself, and the style that Playwright adds for a screenshot."""
OPEN = ".region.target, .region.pick"
PLACES = f"""[...document.querySelectorAll("{OPEN}")].map((region) => {{
  const box = region.getBoundingClientRect();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const hit = document.elementFromPoint(x, y) === region;
  return {{ x, y, hit, side: Math.min(box.width, box.height), target: region.classList.contains("target") }};
}})"""


def launch(playwright, name):
    names = (os.environ.get(variable := f"LUDARIUM_{name.upper()}", ""), *PROGRAMS[name])
    if not (found := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip(f"{name} is not on the path, and {variable} does not name it")
    if name == "chromium":
        return playwright.chromium.launch(executable_path=found, args=CHROMIUM_OFFLINE)
    # This channel is an ordinary Firefox, driven by WebDriver BiDi.
    return playwright.firefox.launch(channel="moz-firefox", executable_path=found, firefox_user_prefs=FIREFOX_OFFLINE)


def tap(page, x, y):
    """Playwright has no finger in Firefox, so the mouse stands in for it there."""
    is_chromium = page.context.browser.browser_type.name == "chromium"
    (page.touchscreen.tap if is_chromium else page.mouse.click)(x, y)


@contextlib.contextmanager
def served(app, port=0):
    with listen(app, port) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.port
        finally:
            server.shutdown()


@contextlib.contextmanager
def visited(browser, port, size=LAPTOP, path=""):
    """On leaving, the page must have had no error of its own, and have asked no other server."""
    address, faults = f"http://127.0.0.1:{port}/", []
    page = browser.new_page(viewport=size, has_touch=size == PHONE)
    page.on(
        "console", lambda said: said.type == "error" and not HARMLESS.search(said.text) and faults.append(said.text)
    )
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
    try:
        page.goto(address + path)
        settle(page)
        page.select_option("#pace", "0")
        yield page
    finally:
        page.context.close()
    assert not faults, faults


@contextlib.contextmanager
def opened(browser, app, size=LAPTOP, path=""):
    with served(app) as port, visited(browser, port, size, path) as page:
        yield page


def settle(page):
    page.wait_for_function("() => document.body.ariaBusy === 'false'", polling=20, timeout=COMPILING)


def photograph(page, name):
    if folder := os.environ.get("LUDARIUM_SCREENSHOTS"):
        browser, width = page.context.browser.browser_type.name, page.viewport_size["width"]
        page.screenshot(path=Path(folder, f"{name}-{width}-{browser}.png"), caret="initial")


class Player:
    """Presses only what is highlighted, and never scrolls."""

    def __init__(self, page, rng):
        self.page, self.rng, self.last = page, rng, (0, 0)
        self.smallest = 1000

    def move(self, means, on_selected):
        page = self.page
        while True:
            places = page.evaluate(PLACES)
            assert all(place["hit"] for place in places), "every choice is in sight, and nothing covers it"
            self.smallest = min(self.smallest, *(place["side"] for place in places))
            (index,) = self.rng.choices(range(len(places)), [3 if place["target"] else 1 for place in places])
            self.press(means, index, places[index]["x"], places[index]["y"])
            if places[index]["target"]:
                return settle(page)
            on_selected()

    def press(self, means, index, x, y):
        page = self.page
        if means == "keyboard":
            page.locator(OPEN).nth(index).focus()
            page.keyboard.press("Shift")
            return page.keyboard.press("Enter")
        if abs(x - self.last[0]) + abs(y - self.last[1]) < 50:
            page.wait_for_timeout(ECHO)
        self.last = x, y
        return tap(page, x, y) if means == "touch" else page.mouse.click(x, y)
