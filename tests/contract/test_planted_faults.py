"""The conformance kit finds faults that are planted in the example game."""

import dataclasses
import itertools
import json
import subprocess
import sys
from pathlib import Path
from typing import Annotated
from unittest import mock

import pytest

import auction
from auction import DEFINITION, rules
from auction.text import AuctionNarrator
from ludarium import Game
from ludarium.authoring import (
    EVERYONE,
    OVER,
    ActionFeatures,
    Bot,
    Generator,
    Record,
    at,
    below,
    discard_throw,
    seat_after,
)
from ludarium.conformance import _CLAUSES, ConformanceError, check, sample
from ludarium.core import loops
from ludarium.core.base import ENTRY_SIZE, Role, entry_at
from ludarium.render import Painter

COUNTER = itertools.count()


@pytest.fixture(autouse=True)
def _interpreted(monkeypatch):
    """The faults are plain Python. Their definitions have a title of their own, and so their own loops."""
    monkeypatch.setattr(loops, "entry", lambda function, *_, **__: function)


def planted(**changes):
    kernels = {name: changes.pop(name) for name in list(changes) if hasattr(DEFINITION.rules, name)}
    return dataclasses.replace(
        DEFINITION, title="Planted", rules=dataclasses.replace(DEFINITION.rules, **kernels), **changes
    )


def failures(definition, **options):
    with pytest.raises(ConformanceError) as raised:
        check(Game(definition), **options)
    assert all(f"{clause}: {problem}" in str(raised.value) for clause, problem in raised.value.failures.items())
    return raised.value.failures


def failure(clause, definition):
    """To save time, the other clauses are left out."""
    with mock.patch.dict(_CLAUSES, {name: _CLAUSES[name] for name in ("decisions", clause)}, clear=True):
        return failures(definition)[clause]


def rival(state, box, seat):
    return state.players[seat_after(box, seat, box.num_players - 1)]


def shows_bid(state, box, seat, out):
    rules.observe(state, box, seat, out)
    out[at(box.layout.has_bid, box.num_players - 1)] = rival(state, box, seat).bid


def shows_favourite(state, box, seat, out):
    rules.observe(state, box, seat, out)
    out[at(box.layout.prize, 0)] += rival(state, box, seat).favourite


def shows_favourite_at_last(state, box, seat, out):
    (shows_favourite if state.round == box.cards - 1 else rules.observe)(state, box, seat, out)


def keeping(field, state, box, seat, stream):
    kept = state.players[field].copy()
    rules.resample(state, box, seat, stream)
    state.players[field] = kept


def keeps_bids(*arguments):
    keeping("bid", *arguments)


def keeps_favourites(*arguments):
    keeping("favourite", *arguments)


def keeps_everything(state, box, seat, stream):
    pass


def keeps_a_hint(state, box, seat, stream):
    """The favourite changes, but stays odd or even."""
    odd = rival(state, box, seat).favourite % 2
    rules.resample(state, box, seat, stream)
    player = rival(state, box, seat)
    player.favourite = (player.favourite - 1) // 2 * 2 + 2 - odd


def always_guesses_the_same(state, box, seat, stream):
    stream.counter = 0
    rules.resample(state, box, seat, stream)


def redraws_its_own_secrets(state, box, seat, stream):
    rules.resample(state, box, -1, stream)


def publish(state, kind):
    for index in range(min(state.journal.length, state.journal.room)):
        event = entry_at(state.journal.address + index * ENTRY_SIZE)
        if event.kind == kind and event.role == Role.EVENT:
            event.seen_by = EVERYONE


def announces_bids(state, box, action):
    rules.apply(state, box, action)
    publish(state, rules.EventKind.BID)


def announces_favourites(state, box):
    rules.start(state, box)
    publish(state, rules.EventKind.FAVOURITE)


def masks_by_the_rivals_bid(state, box, mask):
    rules.legal(state, box, mask)
    if (bid := rival(state, box, state.seat).bid) and mask.sum() > 1:
        mask[bid - 1] = False


class TellsFavourite(AuctionNarrator):
    def describe(self, state, seat):
        return super().describe(state, seat) + ("" if seat is None else f"\n{rival(state, self.box, seat).favourite}")


class TellsEveryone(AuctionNarrator):
    def describe(self, state, seat):
        return super().describe(state, 0 if seat is None else seat)


class NamesTheRivalsBid(AuctionNarrator):
    def action_name(self, state, action):
        return f"bid {action + 1} against {rival(state, self.box, state.seat).bid}"


class Numbers(Record):
    beats: Annotated[float, "whether it beats the rival's card"]


def peeking_features(state, box, actions, out):
    out["beats"] = actions + 1 > rival(state, box, state.seat).bid


def peeking_bot(state, box, actions, constants, stream):
    return actions[rival(state, box, state.seat).favourite % len(actions)]


def cheating_bot(state, box, actions, constants, stream):
    return 0


def bot(choose, folder):
    (folder / "bot.json").write_text('{"3": {"beats": 0}}', encoding="utf-8")
    return Bot(Numbers, folder / "bot.json", choose)


def test_the_game_passes_without_a_fault():
    assert all(check(Game(planted())).values())


@pytest.mark.parametrize(
    ("changes", "where"),
    [
        ({"observe": shows_bid}, "observation's has_bid"),
        ({"observe": shows_favourite}, "observation's prize"),
        ({"observe": shows_favourite_at_last}, "observation's prize"),
        ({"legal": masks_by_the_rivals_bid}, "the mask"),
        ({"narrator": TellsFavourite}, "its text"),
        ({"narrator": TellsEveryone}, "the public text"),
        ({"narrator": NamesTheRivalsBid}, "names"),
        ({"features": ActionFeatures(Numbers, peeking_features)}, "action features beats"),
    ],
)
def test_a_secret_that_shows_is_found_even_if_resample_keeps_it(changes, where):
    assert where in failure("secrets_stay_hidden", planted(**changes))
    assert where in failure("twins_look_alike", planted(**changes, resample=keeps_everything))


class DrawsFavourite(Painter):
    def paint(self):
        self.scene.panel(40).text(16, 20, str(self.state.players[0].favourite), 14)


@pytest.mark.parametrize("resample", [rules.resample, keeps_everything])
def test_a_secret_in_the_picture_is_found(resample):
    assert "players.favourite" in failure("pictures", planted(picture=f"{__name__}:DrawsFavourite", resample=resample))


def test_a_heuristic_that_peeks_is_found(tmp_path):
    assert "heuristic's choice" in failure("secrets_stay_hidden", planted(bot=bot(peeking_bot, tmp_path)))


@pytest.mark.parametrize(
    ("resample", "problem"),
    [
        (keeps_bids, "players.bid"),
        (keeps_favourites, "players.favourite"),
        (keeps_everything, "keeps a secret"),
        (keeps_a_hint, "players.favourite"),
        (always_guesses_the_same, "whatever its stream"),
    ],
)
def test_a_secret_that_determinize_keeps_is_found(resample, problem):
    assert problem in failure("determinize_forgets", planted(resample=resample))


def test_only_the_broken_clauses_are_named():
    assert list(failures(planted(resample=keeps_bids, narrator=OneName))) == ["names", "determinize_forgets", "pools"]


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"apply": announces_bids}, "bids"),
        ({"start": announces_favourites}, "favourite face"),
        ({"resample": redraws_its_own_secrets}, "is told"),
    ],
)
def test_events_that_disagree_with_determinize_are_found(changes, told):
    assert told in failure("determinize_remembers", planted(**changes))


def offers_nothing_in_the_end(state, box, mask):
    if state.round < box.cards - 1:
        rules.legal(state, box, mask)


def never_ends(state, box, action):
    pass


def crashes(state, box, seat, out):
    out[len(out)] = 1


def observes_nan(state, box, seat, out):
    out[0] = float("nan")


def observes_with_a_side_effect(state, box, seat, out):
    state.streams[0].counter += 1


def plays_otherwise_when_recorded(state, box, action):
    state.streams[5].counter += state.journal.recording
    rules.apply(state, box, action)


class OneName(AuctionNarrator):
    def action_name(self, state, action):
        return "bid"


class NoBonus(AuctionNarrator):
    def breakdown(self, state, seat):
        return {**super().breakdown(state, seat), "bonus": 0}


@pytest.mark.parametrize(
    ("changes", "clause", "problem"),
    [
        ({"legal": offers_nothing_in_the_end}, "decisions", "no legal action (new_state("),
        ({"apply": never_ends}, "decisions", "has not ended"),
        ({"observe": crashes}, "observations", "IndexError"),
        ({"observe": observes_nan}, "observations", "not within"),
        ({"observe": observes_with_a_side_effect}, "observations", "changes the position"),
        ({"apply": plays_otherwise_when_recorded}, "seeds", "streams.counter"),
        ({"narrator": OneName}, "names", "share a name"),
        ({"narrator": NoBonus}, "results", "by parts"),
    ],
)
def test_other_faults_are_named_by_their_clause(changes, clause, problem, monkeypatch):
    monkeypatch.setattr(sample, "MOST_DECISIONS", 100)
    assert problem in failure(clause, planted(**changes))


def discards_what_counts(state, box, action):
    rules.apply(state, box, action)
    if state.prize == 6 and state.seat != OVER and not rival(state, box, state.seat).bid:
        discard_throw(state, state.streams[rules.PRIZE_STREAM], 1, 1)


def throws_behind_the_scripts_back(state, box, action):
    rules.apply(state, box, action)
    if state.streams[rules.PRIZE_STREAM].counter % 4:
        state.prize = min(state.prize, 3)


def varies(_lots, _players):
    return {"cards": 5, "bonus": next(COUNTER) % 50}


@pytest.mark.parametrize(
    ("changes", "clause", "problem"),
    [
        ({"resample": keeps_favourites}, "pools", "two views that are alike differ in players.favourite"),
        ({"resample": redraws_its_own_secrets}, "pools", "a copy from a view changes the observation"),
        ({"observe": shows_bid}, "memory", "changes seat"),
        ({"apply": discards_what_counts}, "outcomes", "check `discard_throw`"),
        ({"apply": throws_behind_the_scripts_back}, "outcomes", "outcome"),
        ({"generator": Generator(1, varies)}, "boards", "one set for each seed"),
        ({"generator": Generator(1, lambda lots, _: {"cards": 4, "bonus": lots.below(50)})}, "boards", "layout"),
        ({"context": lambda *_: {"size": 1e9}}, "boards", "not within"),
    ],
)
def test_faults_in_the_primitives_are_found(changes, clause, problem):
    assert problem in failure(clause, planted(**changes))


def test_a_heuristic_that_plays_an_illegal_action_is_found(tmp_path):
    assert "illegal action" in failure("agents", planted(bot=bot(cheating_bot, tmp_path)))


def test_the_kit_needs_only_the_packages_own_dependencies():
    absent = dict.fromkeys(["pytest", "pygame", "torch", "ludarium_training"])
    script = (
        f"import sys; sys.modules.update({absent}); from ludarium.conformance import check; check('auction:DEFINITION')"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=Path(auction.__file__).parents[1], capture_output=True)
    assert (done.returncode, done.stdout) == (0, b""), done.stderr.decode()


@pytest.mark.parametrize("counted", [0, 1, 2])
def test_a_heuristic_must_count_its_draws_rightly(counted, tmp_path):
    class Taste(Record):
        greed: float

    def choose(_state, _box, actions, _constants, stream):
        return actions[below(stream, len(actions))]

    (constants := tmp_path / "bot.json").write_text(json.dumps({n: {"greed": 1} for n in range(9)}), encoding="utf-8")
    definition = planted(bot=Bot(Taste, constants, choose, lambda *_: counted))
    if counted == 1:
        with mock.patch.dict(_CLAUSES, {name: _CLAUSES[name] for name in ("decisions", "agents")}, clear=True):
            assert check(Game(definition))["agents"]
    else:
        assert "`Bot.draws` is not" in failure("agents", definition)
