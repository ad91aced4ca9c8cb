"""The page, in Chromium and in Firefox."""

import random
import re
import sys
from itertools import count

import pytest
from playwright.sync_api import expect, sync_playwright

import ludarium
from games.alea.alea_scene import Scene as AleaScene
from games.cetatea.cetatea_scene import Scene as CetateaScene
from ludarium.render import Replay
from ludarium.render.replays import Exchange
from ludarium.web.advice import Adviser
from ludarium.web.server import play_app, replay_app
from ludarium.web.sitting import Sitting
from watched_games import random_replay, short_game
from web.browsers import (
    COMPILING,
    ECHO,
    LAPTOP,
    PHONE,
    PROGRAMS,
    Player,
    launch,
    opened,
    photograph,
    served,
    settle,
    tap,
    visited,
)

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", params=PROGRAMS)
def browser(request):
    with sync_playwright() as playwright:
        browser = launch(playwright, request.param)
        yield browser
        browser.close()


def table(game, seat=0, against="heuristic", state=None):
    sitting = Sitting(ludarium.game(game) if isinstance(game, str) else game, against, seat=seat, seed=1)
    sitting.state = state or sitting.state
    return sitting, play_app(sitting, Adviser(sitting, playouts=20))


def type_in(page, words):
    page.locator("#typed").fill(words)
    page.keyboard.press("Enter")
    settle(page)


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
@pytest.mark.parametrize(("name", "seat"), [("alea", 2), ("cetatea", 0), ("aleph", 1)])
def test_a_game_is_played_to_its_end_by_mouse_touch_and_keyboard(browser, name, seat, size):
    (sitting, app), seen = table(short_game(name), seat), set()
    means = ["mouse", "keyboard", *["touch"] * 3 * (size == PHONE)]

    def once(phase):
        if phase not in seen:
            seen.add(phase)
            photograph(page, f"{name}-{phase}")

    with opened(browser, app, size) as page:
        player = Player(page, random.Random(0))
        for number in count():
            turn, state = sitting.turn, sitting.state
            if state.is_over:
                break
            assert len(state.legal_actions()) > 1
            kinds = sorted({state.action_name(action).split()[0] for action in state.legal_actions()})
            once(f"{state._positions.records[0].phase}-{kinds[0]}")
            if page.locator(".fresh.summary").count():
                once("summary")
                expect(page.locator(".fresh.summary").last).to_be_in_viewport()
                if size == PHONE:
                    page.click("#news-tab")
            player.move(means[number % len(means)], lambda: once("selected"))
            assert sitting.turn > turn
        once("end")
        totals = ["total", *map(str, sitting.state.scores)]
        assert page.locator("#breakdown tr:last-child td").all_text_contents() == totals
        expect(page.locator("#reason")).to_be_in_viewport()
        without_scroll_bar = page.evaluate("document.documentElement.clientWidth / innerWidth")
        assert player.smallest >= 43.5 * without_scroll_bar or size == LAPTOP
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]

        page.click("#watch")
        expect(page.locator("#step-count")).to_have_text(f"0 / {len(sitting.replay().actions)}")
        page.keyboard.press("End")
        expect(page.locator("#breakdown tr:last-child td")).to_have_text(totals)
        once("replay")
        page.click("#back")
        settle(page)
        page.click("#new-game")
        expect(page.locator("#result")).to_be_hidden()


def test_a_double_click_or_a_held_key_makes_one_move(browser):
    sitting, app = table("aleph")
    sitting.play(sitting.state.legal_actions()[0])
    with opened(browser, app, PHONE) as page:

        def twice(first, second):
            turn = sitting.turn
            first()
            settle(page)
            second()
            page.wait_for_timeout(ECHO)
            assert sitting.turn == turn + 1

        def centre(selector):
            box = page.locator(selector).bounding_box()
            return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

        warrior = ".region[data-name='recruit warrior']"
        x, y = centre(warrior)
        twice(lambda: page.mouse.dblclick(x, y, delay=60), lambda: None)
        x, y = centre(warrior)
        twice(lambda: tap(page, x, y), lambda: tap(page, x, y))
        page.locator(warrior).focus()
        twice(lambda: page.keyboard.down("Enter"), lambda: (page.wait_for_timeout(ECHO), page.keyboard.down("Enter")))
        page.keyboard.up("Enter")
        page.click("#choices-tab")
        twice(lambda: page.locator("#moves button").first.dblclick(delay=60), lambda: None)


def test_only_a_whole_name_or_a_label_is_played_when_typed(browser):
    scene = CetateaScene().moves((0, 1), (1, 1))
    assert scene.asked == (0, ["march 1", "march 11", "march 21"])
    sitting, app = table(scene.game, state=scene.state)
    with opened(browser, app) as page:
        for words in ("march 2", "march 2 1", "21", "fly"):
            type_in(page, words)
            expect(page.locator("#hint")).to_contain_text(f'"{words}" is no legal move')
            assert page.locator("#moves button").count() and scene.soldiers[0] == 0
        type_in(page, " MARCH  1")
        assert scene.soldiers[0] == 1

    sitting, app = table("cetatea", ludarium.game("cetatea").new_state(1).seat)
    with opened(browser, app) as page:
        other = (sitting.seat + 1) % 3
        page.locator("h1").click()
        page.keyboard.type(f"Attack P{other}")
        expect(page.locator("#moves button")).to_have_text([f"attack player {other}"])
        page.keyboard.press("Enter")
        settle(page)
        assert sitting.replay().actions[0] == f"attack player {other}"


def test_the_arrow_keys_play_and_a_reload_keeps_the_game_and_its_news(browser):
    sitting, app = table("alea")
    with opened(browser, app) as page:
        page.locator(".region.pick").first.focus()
        page.keyboard.press("Enter")
        expect(page.locator(".region.selected")).to_have_count(1)
        page.keyboard.press("ArrowDown")
        expect(page.locator(".region.target:focus")).to_have_count(1)
        page.keyboard.press("Enter")
        settle(page)
        assert sitting.turn == 2
        assert page.locator("#log .fresh").first.inner_text().startswith("You ")

        before = page.inner_html("#board"), page.inner_html("#log")
        page.reload()
        settle(page)
        assert (page.inner_html("#board"), page.inner_html("#log")) == before


def test_a_reroll_says_what_to_select_and_what_it_costs(browser):
    scene = AleaScene().owns(0, tokens=4).rolls(0, "1256")
    _, app = table(scene.game, state=scene.state)
    with opened(browser, app) as page:
        reroll = page.locator(".region[data-name=reroll]")
        reroll.click()
        expect(page.locator("#hint")).to_contain_text("select the dice to roll again")
        expect(page.locator("#moves .note")).to_have_text(re.compile("commits you to a re-roll, which costs 1 token"))
        for _ in range(4):
            page.locator(".region.pick").first.click()
        reroll.click()
        settle(page)
        assert scene.each("tokens")[0] == 3
        expect(page.locator("#log .fresh")).to_have_text(re.compile(r"You spent a token to re-roll 1 2 5 6\."))
        expect(page.locator("#error")).to_be_hidden()

        page.locator("#moves button", has_text="mark").first.click()
        settle(page)
        expect(page.locator("#hint")).to_contain_text("you must re-roll, for 1 token")
        photograph(page, "alea-marking")
        page.locator(".region.target[data-name^=die]").first.click()
        settle(page)
        reroll.click()
        settle(page)
        assert scene.each("tokens")[0] == 2


def test_rules_advice_and_the_log_are_one_tap_away_on_a_phone(browser):
    sitting, app = table("alea")
    with opened(browser, app, PHONE) as page:
        page.click("#rules-tab")
        expect(page.locator("#rules-text")).to_contain_text("Temple")
        photograph(page, "rules")
        page.keyboard.press("Escape")
        page.click("#advice-tab")
        expect(page.locator("#advice tr").nth(1)).to_contain_text(re.compile(r"\d+%"), timeout=COMPILING)
        name = page.locator("#advice .best button").inner_text()
        expect(page.locator("#advice strong")).to_have_text(f"Recommended: {name}.")
        expect(page.locator("#advice strong")).to_be_in_viewport()
        photograph(page, "advice")
        page.select_option("#pace", "700")
        page.locator("#advice .best button").click()
        expect(page.locator("#status")).to_have_text("Player 1 to place dice.")
        expect(page.locator("#new-game")).to_be_disabled()
        settle(page)
        assert sitting.replay().actions[0] == name
        page.click("#news-tab")
        assert page.locator("#log").bounding_box()["height"] > 300
        page.click("#choices-tab")
        photograph(page, "moves")
        heights = page.evaluate("[...document.querySelectorAll('button, select')].map((one) => one.offsetHeight)")
        assert min(filter(None, heights)) >= 44


class FailsOnce:
    def __init__(self, _game, _seed):
        self.failed = False

    def act(self, view):
        if not self.failed:
            self.failed = True
            raise TimeoutError("my secret")
        return view.action_mask.argmax(axis=1)


def test_a_failed_opponent_and_a_restart_are_named(browser, monkeypatch):
    monkeypatch.setitem(sys.modules, "agents", sys.modules[__name__])
    sitting, app = table("alea", against="agents:FailsOnce")
    name = sitting.state.action_name(sitting.state.legal_actions()[0])
    with served(app) as port:
        visit = visited(browser, port)
        page = visit.__enter__()
        type_in(page, name)
        expect(page.locator("#cause")).to_contain_text("agents:FailsOnce failed with TimeoutError")
        assert page.locator("#moves button").count() == 0
        photograph(page, "failure")
        page.click("#retry")
        expect(page.locator("#status")).to_have_text("Your turn: place dice.")
        expect(page.locator("#error")).to_be_hidden()
    restarted, app = table("alea")
    restarted.turn = sitting.turn
    with served(app, port):
        type_in(page, page.locator("#moves button").first.inner_text())
        expect(page.locator("#cause")).to_contain_text("the server was started again")
        assert restarted.replay().actions == []
        expect(page.locator("#text")).to_have_text(restarted.state.describe(0))
        visit.__exit__(None, None, None)


def test_a_replay_steps_to_what_there_is_to_see(browser):
    game = short_game("aleph")
    replay = Replay(game, 0, random_replay(game).actions, ["Ana", "Bo"])
    last = len(replay.actions)
    shown = next(step for step, state in enumerate(replay.states()) if state.events())
    with served(replay_app(replay)) as port:
        visit = visited(browser, port, path="replay#step=99999&seat=7")
        page = visit.__enter__()
        step = page.locator("#step-count")
        expect(step).to_have_text(f"{last} / {last}")
        page.keyboard.press("Home")
        page.keyboard.press("ArrowRight")
        expect(step).to_have_text(f"{shown} / {last}")
        page.evaluate("location.hash = 'step=2'")
        expect(page.locator("#hint")).to_contain_text("This step is a secret")
        page.locator("#seen-by").focus()
        page.select_option("#seen-by", "0")
        settle(page)
        page.keyboard.press("ArrowRight")
        expect(step).to_have_text(f"3 / {last}")
        expect(page.locator("#seen-by")).to_have_value("0")
        page.reload()
        expect(page.locator("#text")).to_have_text(list(replay.states())[3].describe(0))
    with served(replay_app(Replay(game, 0, replay.actions, ["Cy", "Di"])), port):
        page.keyboard.press("ArrowRight")
        expect(page.locator("#seen-by option")).to_have_text(["a spectator", "player 0: Cy", "player 1: Di"])
        visit.__exit__(None, None, None)


def test_a_models_words_are_shown_as_text_to_its_own_seat(browser):
    game, words = short_game("alea"), "<img src=x> I would rather\nnot say"
    actions = random_replay(game, most=3).actions
    asked = [Exchange(0, 0, "Your move?", words, "That names no move."), Exchange(0, 0, "Again?", actions[0], None)]
    with opened(browser, replay_app(Replay(game, 0, actions, exchanges=asked)), path="replay#step=1") as page:
        expect(page.locator("#exchanges")).to_be_hidden()
        page.select_option("#seen-by", label="player 0 (with prompts)")
        expect(page.locator("#exchanges pre")).to_have_text([words, "Your move?", actions[0], "Again?"])
        expect(page.locator("img")).to_have_count(0)
        photograph(page, "exchanges")


def test_a_name_in_the_components_stays_text(browser):
    components, name = ludarium.game("aleph").components, "<img src=x> & </svg>"
    components["armies"][name] = components["armies"].pop("sol")
    with opened(browser, table(ludarium.game("aleph", components=components), against="random")[1]) as page:
        page.get_by_role("button", name=f"army {name}").first.click()
        expect(page.locator("#log")).to_contain_text(name)
        page.click("#open-rules")
        expect(page.locator("#rules-text")).to_contain_text(name)
        expect(page.locator("img")).to_have_count(0)
