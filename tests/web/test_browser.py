"""The page in real Chromium, which is found on the path or at LUDARIUM_CHROMIUM.

With LUDARIUM_SCREENSHOTS set to a folder, each phase is photographed there at a laptop's and a phone's width.
"""

import contextlib
import os
import random
import re
import shutil
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import ludarium
from ludarium.render import Replay
from ludarium.web.advice import Adviser
from ludarium.web.server import listen, play_app, replay_app
from ludarium.web.sitting import Sitting

pytestmark = pytest.mark.slow

LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 844}
OFFLINE = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
COMPILING = 300_000
OPEN_REGIONS = "document.querySelectorAll('.region.target, .region.pick')"
PLACE_OF = f"""(index) => {{
  const region = {OPEN_REGIONS}[index];
  region.scrollIntoView({{block: "nearest"}});
  const box = region.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}}"""


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("LUDARIUM_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    if not (found := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not on the path, and LUDARIUM_CHROMIUM does not name it")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=OFFLINE)


@contextlib.contextmanager
def opened(browser, app, size=LAPTOP):
    """The page of this app. On leaving, it must have reported nothing and asked no other server."""
    server, faults = listen(app), []
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address, page = f"http://127.0.0.1:{server.port}/", browser.new_page(viewport=size)
    page.set_default_timeout(COMPILING)
    page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
    try:
        page.goto(address)
        settle(page)
        page.select_option("#pace", "0")
        yield page
    finally:
        page.close()
        server.shutdown()
    assert not faults


def settle(page):
    page.wait_for_selector("body[aria-busy=false]", state="attached")


def photograph(page, name):
    if folder := os.environ.get("LUDARIUM_SCREENSHOTS"):
        for device, size in (("phone", PHONE), ("laptop", LAPTOP)):
            page.set_viewport_size(size)
            page.evaluate("scrollTo(0, 0)")
            page.screenshot(path=Path(folder, f"{name}-{device}.png"), full_page=True)


def table(name, seat=0, against="heuristic", **options):
    sitting = Sitting(ludarium.game(name, **options), against, seat=seat, seed=1)
    return sitting, play_app(sitting, Adviser(sitting, playouts=20))


def click_a_move(page, rng, on_selected):
    """Clicks only what is highlighted, with the mouse, until that makes a move."""
    while True:
        kinds = page.evaluate(f"[...{OPEN_REGIONS}].map((region) => region.classList.contains('target'))")
        index = rng.choices(range(len(kinds)), [3 if is_target else 1 for is_target in kinds])[0]
        page.mouse.click(*page.evaluate(PLACE_OF, index))
        if kinds[index]:
            return settle(page)
        on_selected()


@pytest.mark.parametrize(("name", "seat"), [("alea", 2), ("cetatea", 0), ("aleph", 1)])
def test_a_game_is_played_to_its_end_by_clicks_and_its_replay_opens(browser, name, seat, tmp_path):
    (sitting, app), rng, seen = table(name, seat), random.Random(0), set()

    def once(phase):
        if phase not in seen:
            seen.add(phase)
            photograph(page, f"{name}-{phase}")

    with opened(browser, app) as page:
        while not sitting.state.is_over:
            turn, state = sitting.turn, sitting.state
            kinds = sorted({state.action_name(action).split()[0] for action in state.legal_actions()})
            once(f"{state._positions.records[0].phase}-{kinds[-1]}")
            click_a_move(page, rng, lambda: once("selected"))
            assert sitting.turn > turn
        totals = ["total", *map(str, sitting.state.scores)]
        expect(page.locator("#breakdown tr:last-child td")).to_have_text(totals)
        assert page.locator("#log li").all_text_contents() == [event.text for event in sitting.state.events(seat)]
        once("end")

        with page.expect_download() as download:
            page.click("#save")
        download.value.save_as(tmp_path / "game.json")
        page.click("#watch")
        expect(page.locator("#step-count")).to_have_text(f"0 / {len(sitting.replay().actions)}")
        page.click("#back")
        page.click("#new-game")
        expect(page.locator("#result")).to_be_hidden()

    replay = Replay.load(tmp_path / "game.json")
    with opened(browser, replay_app(replay)) as page:
        page.click("#next")
        page.keyboard.press("ArrowRight")
        page.select_option("#seen-by", str(seat))
        settle(page)
        page.reload()
        expect(page.locator("#step-count")).to_have_text(f"2 / {len(replay.actions)}")
        expect(page.locator("#text")).to_have_text(list(replay.states())[2].describe(seat))
        once("replay")
        page.keyboard.press("End")
        expect(page.locator("#breakdown tr:last-child td")).to_have_text(totals)


def test_the_keyboard_plays_and_a_reload_keeps_the_game(browser):
    sitting, app = table("alea")
    with opened(browser, app) as page:
        name = sitting.state.action_name(sitting.state.legal_actions()[-1])
        page.locator("h1").click()
        page.keyboard.type(name.upper().replace(" ", "") + "\n")
        settle(page)
        assert sitting.replay().actions[0] == name

        turn = sitting.turn
        page.locator(".region.pick").first.focus()
        page.keyboard.press("Enter")
        expect(page.locator(".region.selected")).to_have_count(1)
        page.keyboard.press("ArrowDown")
        expect(page.locator(".region.target:focus")).to_have_count(1)
        page.keyboard.press("Enter")
        settle(page)
        assert sitting.turn == turn + 1

        before = page.inner_html("#board"), page.inner_text("#log")
        page.reload()
        settle(page)
        assert (page.inner_html("#board"), page.inner_text("#log")) == before


def test_buttons_show_when_they_would_ignore_a_click(browser):
    held = []
    with opened(browser, table("alea")[1]) as page:
        page.route("**/api/game", lambda route: held.append(route))
        page.reload()
        while not held:
            page.wait_for_timeout(10)
        for button in ("#new-game", "#ask"):
            expect(page.locator(button)).to_be_disabled()
        photograph(page, "busy")
        held[0].continue_()
        settle(page)
        for button in ("#new-game", "#ask"):
            expect(page.locator(button)).to_be_enabled()


def test_dice_are_rerolled_together_or_marked_one_by_one(browser):
    sitting, app = table("alea")
    while sitting.state._positions.records[0].players[0].estate.tokens < 2:
        sitting.play(sitting.state.legal_actions()[0])
        list(sitting.others())
    with opened(browser, app) as page:
        before = len(sitting.replay().actions)
        page.locator(".region.pick").first.click()
        page.locator(".region.pick").first.click()
        page.locator(".region[data-name=reroll]").click()
        settle(page)
        page.locator("#moves button", has_text="mark").first.click()
        settle(page)
        photograph(page, "alea-marking")
        page.locator(".region.target[data-name^=die]").first.click()
        settle(page)
        page.locator(".region[data-name=reroll]").click()
        settle(page)
        assert [name.split()[0] for name in sitting.replay().actions[before:]] == ["mark", "mark", "reroll"] * 2


def test_rules_and_advice_are_at_hand_on_a_phone(browser):
    sitting, app = table("alea")
    with opened(browser, app, PHONE) as page:
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        page.click("#open-rules")
        expect(page.locator("#rules-text")).to_contain_text("A5 Temple")
        photograph(page, "rules")
        page.keyboard.press("Escape")
        page.click("#ask")
        expect(page.locator("#advice tr").nth(1)).to_contain_text(re.compile(r"\d+%"), timeout=COMPILING)
        photograph(page, "advice")
        name = page.locator("#advice button").first.inner_text()
        page.select_option("#pace", "700")
        page.locator("#advice button").first.click()
        expect(page.locator("#status")).to_have_text("Player 1 to place dice.")
        settle(page)
        assert sitting.replay().actions[0] == name


def test_a_name_in_the_components_stays_text(browser):
    components, name = ludarium.game("aleph").components, "<img src=x> & </svg>"
    components["armies"][name] = components["armies"].pop("sol")
    with opened(browser, table("aleph", against="random", components=components)[1]) as page:
        page.get_by_role("button", name=f"army {name}").first.click()
        expect(page.locator("#log")).to_contain_text(name)
        page.click("#open-rules")
        expect(page.locator("#rules-text")).to_contain_text(name)
        expect(page.locator("img")).to_have_count(0)
