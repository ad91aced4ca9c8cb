"""Every table passes the conformance kit."""

import dataclasses
from unittest import mock

import numpy as np
import pytest

import ludarium
from contract.contract_tables import PLAYERS, VARIANTS, every_game, every_table, random_game
from ludarium.authoring import kernel
from ludarium.conformance import _CLAUSES, ConformanceError, check
from ludarium.core.game import positions_of


@every_game
def test_the_tables_are_all_that_there_are(name):
    definition = ludarium.game(name)._engine.definition
    assert (definition.players, tuple(definition.variants)) == (PLAYERS[name], VARIANTS[name])


@every_table
@pytest.mark.parametrize("games", [2, pytest.param(10, marks=pytest.mark.slow)])
def test_every_clause_holds_and_finds_cases(table, games):
    cases = check(table.game(), games=games, seed=games)
    assert all(cases.values()), cases


@pytest.mark.slow
@every_game
@pytest.mark.parametrize("seed", range(6))
def test_every_clause_holds_on_random_components(name, seed):
    assert check(random_game(name, np.random.default_rng(seed)), games=2)["decisions"]


@kernel
def keeps_everything(state, box, seat, stream):
    pass


@every_game
def test_the_kit_finds_each_games_secrets_without_its_resample(name):
    definition = ludarium.game(name)._engine.definition
    planted = dataclasses.replace(definition, rules=dataclasses.replace(definition.rules, resample=keeps_everything))
    only = {clause: _CLAUSES[clause] for clause in ("decisions", "determinize_forgets")}
    with mock.patch.dict(_CLAUSES, only, clear=True), pytest.raises(ConformanceError, match="keeps a secret"):
        check(ludarium.Game(planted), games=1)


@every_table
def test_a_variant_keeps_the_spaces(table):
    assert table.game().layout_hash == table._replace(variant=None).game().layout_hash


WORDS = {
    "alea": "temple senate castrum forum latrine mark reroll card province patrician",
    "cetatea": "attack march card seal retake trap pass",
    "aleph": "army recruit obstacle deploy move attack end",
}


@every_game
def test_action_names_start_with_the_promised_words(name):
    state = ludarium.game(name).new_state(0)
    assert {state.action_name(action).split()[0] for action in range(state.game.num_actions)} == set(
        WORDS[name].split()
    )


@every_game
def test_step_accepts_exactly_what_the_mask_offers(name):
    state, rng = ludarium.game(name).new_state(0), np.random.default_rng(0)
    positions_of(state).refusal = lambda *_action: "illegal"  # naming the legal actions would take most of the time
    while not state.is_over:
        mask, before = state.action_mask(), state._positions.records.tobytes()
        if rng.random() < 0.15:
            for action, legal in enumerate(mask):
                if legal:
                    state.copy().step(action)
                else:
                    with pytest.raises(ValueError, match="illegal"):
                        state.step(action)
        assert state._positions.records.tobytes() == before
        state.step(rng.choice(state.legal_actions()))


@every_game
def test_200_determinizations_agree_with_what_the_seat_saw_and_are_not_all_the_truth(name):
    state, rng = ludarium.game(name).new_state(0, record=True), np.random.default_rng(0)

    def facts(of):
        records = of.copy()._positions.records  # a copy by NumPy would leave the padding between fields arbitrary
        records["streams"] = state._positions.records["streams"]
        return records.tobytes()

    while all(facts(state.determinize(state.seat, seed)) == facts(state) for seed in range(3)):
        state.step(rng.choice(state.legal_actions()))  # until the deciding seat has something to guess
    seat = state.seat
    guesses = [state.determinize(seat, seed) for seed in range(200)]
    assert len({facts(guess) for guess in guesses}) > 1
    assert guesses[0].events(seat) == state.events(seat)
    for guess in guesses:
        assert (guess.observe(seat) == state.observe(seat)).all()
        assert guess.legal_actions() == state.legal_actions()
