"""The rules for a player."""

import dataclasses
import re

import pytest
from markdown_it import MarkdownIt

import auction
import ludarium
from ludarium.core.game import alone
from ludarium.text.rulebook import rules_text
from watched_games import every_game, random_replay


def rules(name, changes=(), **options):
    return rules_text(ludarium.game(name, components=ludarium.game(name).components | dict(changes), **options))


@every_game
def test_they_open_with_the_goal_and_a_turn_and_hold_nothing_for_developers(name):
    opening = rules(name).partition("\n## ")[0]
    assert " win" in opening and "turn" in opening and len(opening.splitlines()) <= 11
    assert not re.search(r"\b[TPH]\b|\b[ACL]\d+\b|```|yaml|[Vv]ariant|_|\{", rules(name))


@pytest.mark.parametrize(("name", "components"), [("cetatea", "mini"), ("aleph", "mini"), ("aleph", "test")])
def test_other_components_get_rules_of_their_own(name, components):
    text = rules_text(ludarium.game(name, num_players=2, components=components).new_state(0))
    assert text != rules(name, num_players=2) and not re.search(
        r"\b1 (?:round|turn|row)s|\(\)|None|\b0 (?:trap|obst)", text
    )


def test_only_the_variant_in_play_is_told():
    usual, retail = rules("alea", num_players=2), rules("alea", num_players=2, variant="retail")
    for words in ("Temple", "Fortuna", "Piety", "ends at once", "second best", "column 5", "5 patricians"):
        assert words in usual and words not in retail
    assert "as many turns" in retail and "column 4" in retail
    assert "Temple" in rules("alea", num_players=4, variant="retail")
    assert "draw" in rules("aleph") and "draw" not in rules("aleph", variant="siege")
    assert "whoever holds the Aleph wins" in rules("aleph", variant="siege")


def numbers(value, path=()):
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers(inner, (*path, key))
    elif type(value) is int:
        yield path


ON_THE_BOARD = ("version", "index", "gates", "squares", "stars", "treasures")
"""A position's own text and picture show these."""


@every_game
def test_every_number_in_play_is_in_the_rules(name):
    game = ludarium.game(name)
    definition, before = game._engine.definition, rules_text(game)
    for *path, last in numbers(game.components):
        by_players = path and path[0] in ("rounds", "forum_columns", "senate_winners")
        components = holder = game._engine.components.model_copy(deep=True)
        for key in path:
            holder = holder[key] if isinstance(holder, dict | list) else getattr(holder, key)
        (holder if isinstance(holder, dict | list) else vars(holder))[last] += 50
        is_told = definition.player_rules(components, game.num_players) != before.rstrip()
        is_due = not {*path, last} & set(ON_THE_BOARD) and not (by_players and last != game.num_players)
        assert is_told == is_due, (*path, last)


def test_what_is_not_in_play_is_left_out():
    components = ludarium.game("cetatea").components
    bare = {
        "track": components["track"] | {"index": {}, "objectives": {}},
        "traps": components["traps"] | {"squares": []},
        "time_map": components["time_map"] | {"stars": [], "treasures": {}},
    }
    assert not re.search(r"index|objective|trap|star\b|treasure", rules("cetatea", bare))
    assert "Place " not in rules("aleph", {"obstacles": 0})
    assert "Census" not in rules("alea", {"senate": {"triumph": 20}})


def test_a_name_stays_text():
    armies = ludarium.game("aleph").components["armies"]
    armies["sol"]["[a|b](c) *d*"] = armies["sol"].pop("knight")
    assert "<td>[a|b](c) *d*</td>" in MarkdownIt("js-default").render(rules("aleph", {"armies": armies}))


def test_with_many_sets_they_are_those_of_the_set_in_play():
    sets = [ludarium.game("alea").components | {"province_values": [1, 2, 3, top]} for top in (5, 6)]
    env, prompts, seen = ludarium.TextEnv("alea", components=sets), [], set()
    agent = ludarium.TextAgent(env.game, lambda prompt: prompts.append(prompt), attempts=1)
    for seed in range(6):
        env.reset(seed)
        state = env.game.new_state(seed, record=True)
        agent.act(state.view())
        assert env.rules == rules_text(alone(state)) and prompts[-1] == env.prompt()
        seen.add(env.rules)
    assert len(seen) == 2


def test_an_outsiders_rulebook_is_read_as_it_is_up_to_its_components(tmp_path):
    book = "# Auction\n\nBid high (T), as [the table](table.md) says.\n\n```text\nbid 2\n```"
    (path := tmp_path / "rules.md").write_text(f"{book}\n\n## Components\n\nFor developers.\n", encoding="utf-8")
    text = ludarium.TextEnv(ludarium.Game(dataclasses.replace(auction.DEFINITION, rulebook=path))).rules
    assert text.startswith(f"{book}\n\n## This table\n") and "developers" not in text


@pytest.mark.parametrize(("name", "letters"), [("alea", 10769), ("cetatea", 12340), ("aleph", 9711)])
def test_a_prompt_is_half_as_long_as_the_first_releases(name, letters):
    """`letters` is the mean length of 0.1.0's prompts in this game."""
    env, lengths = ludarium.TextEnv(name), []
    env.reset(0)
    for action in random_replay(env.game, 0, 150).actions:
        lengths.append(len(env.prompt()))
        env.step(action)
    assert sum(lengths) / len(lengths) < letters / 2
