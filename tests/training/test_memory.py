"""Recurrent networks, in training and as agents."""

import gymnasium
import numpy as np
import pytest
import torch
from benchmarks.trainer.parts import RECALL

import ludarium
from ludarium.web.sitting import Sitting
from ludarium_training import evaluate, load_maskable_ppo, save_checkpoint, train
from ludarium_training.learning.buffer import by_time
from ludarium_training.networks import agent as agents
from ludarium_training.networks.agent import NetworkAgent
from ludarium_training.networks.base import Events
from ludarium_training.networks.recurrent import Recurrent
from training.own_parts import LEAGUE, RECURRENT, Counter, new_trainer, own, progress

GAME = ludarium.game("alea")


def rollouts(trainer):
    """Each update's rollout, in place of any learning from it."""
    seen = []
    trainer._learner.update = seen.append
    while True:
        trainer.update()
        yield seen[-1]


def test_sequences_are_ordered_by_time_with_the_longest_first():
    order, sizes = by_time(np.array([7, 7, 3, 5, 5, 5]))
    assert (order.tolist(), sizes) == ([3, 0, 2, 4, 1, 5], [3, 2, 1])


@pytest.mark.parametrize("overrides", ["game=alea", "game=aleph action_features=false"])
def test_unrolling_a_minibatch_gives_what_the_network_gave_as_it_played(overrides):
    trainer = new_trainer(*overrides.split(), *RECURRENT, *LEAGUE)
    for weights in trainer.network.parameters():
        weights.data += 0.2 * torch.randn_like(weights)
    for _, rollout in zip(range(3), rollouts(trainer), strict=False):
        for samples in rollout.minibatches(50):
            new = trainer._learner.evaluate(samples)
            torch.testing.assert_close(new.values, samples.old.values, rtol=1e-4, atol=1e-4)
            torch.testing.assert_close(new.all_log_probs, samples.old.all_log_probs, rtol=1e-4, atol=1e-4)
    assert samples.history.memory.any() and len(samples.history.sizes) > 2


def test_a_gradient_goes_back_along_the_seats_own_decisions_and_no_others():
    trainer = new_trainer(*RECURRENT)
    samples = next(next(rollouts(trainer)).minibatches(1000))
    observations, sizes = samples.decisions.observation.requires_grad_(), samples.history.sizes
    firsts = np.cumsum([0, *sizes[:-1]])  # the decisions of the longest sequence
    trainer._learner.evaluate(samples).values[firsts[-1]].backward()
    assert observations.grad.any(dim=1).nonzero()[:, 0].tolist() == firsts.tolist()
    assert len(samples.history.events.seat[firsts].unique()) == 1


def test_in_training_each_seat_counts_its_own_decisions_from_the_deal():
    trainer = new_trainer(own("network", Counter), *LEAGUE, "ppo.games=4", "ppo.steps=200")
    next(rollouts(trainer))
    games, agent = trainer._collector._games, NetworkAgent(trainer.network, 0)
    for row, deal in enumerate(ludarium.core.stream.numbered_seeds(games._series, games._numbers).tolist()):
        state, counts = GAME.new_state(deal, record=True), np.zeros((4, 2))
        for action in games._history[row, : games.lengths[row]].tolist():
            counts[state.seat] += 1, len(state.view().new_events()[0])
            assert agent.values(state.view())[0] == counts[state.seat] @ [1, 1 / 1024]
            agent.act(state.view())
            state.step(action)
        assert trainer._collector._memories[row].tolist() == counts.tolist()
    assert games._numbers.max() >= 4  # one is its row's second game


def test_asking_an_agent_again_or_for_its_probabilities_moves_no_memory():
    agent, state = NetworkAgent(Counter(GAME, 0), 0), GAME.new_state(0, record=True)
    before = agent.values(state.view())
    agent.probabilities(state.view())
    assert not len(agent._memories)
    for _ in range(2):
        agent.act(state.view())
        assert agent.values(state.view()) == before


def test_an_agent_keeps_the_games_in_play_and_forgets_the_rest(monkeypatch):
    monkeypatch.setattr(agents, "EPISODES_KEPT", 8)
    agent, state, made = NetworkAgent(Counter(GAME, 0), 0), GAME.new_state(0, record=True), [0] * 4
    for seed in range(60):
        agent.act(GAME.new_state(seed, record=True).view())
        made[state.seat] += 1
        assert int(agent.values(state.view())[0]) == made[state.seat]
        state.step(int(agent.act(state.view())[0]))
    assert len(agent._memories) == agents.KEPT_FOR_EACH_ROW


def test_it_plays_in_the_arena_the_envs_and_the_page(tmp_path):
    path = save_checkpoint(Recurrent(GAME, 0), GAME, tmp_path)
    assert evaluate(GAME, path, "random", games=4).games == 4
    env = gymnasium.make("ludarium/alea-v0", opponents=path, seat=3)
    assert env.reset(seed=0)[1]["action_mask"].any()
    sitting = Sitting(GAME, path, seat=3, seed=0)
    assert list(sitting.others()) and len(sitting.opponent._memories) == 3
    with pytest.raises(ValueError, match="MaskablePPO carries no memory"):
        load_maskable_ppo(path)


def test_a_kind_of_event_that_a_game_gains_later_changes_nothing():
    network, kinds = Recurrent(GAME, 0), len(GAME.event_kinds)
    values = torch.tensor([[0, 1, 2, 3, 4], [kinds, 1, 2, 3, 4]], dtype=torch.int32)
    known, both = (network._read(Events(torch.zeros(n, dtype=int), values[:n], torch.tensor([1]))) for n in (1, 2))
    assert known.any() and torch.equal(known, both)


@pytest.mark.slow
@pytest.mark.parametrize(("network", "least", "most"), [("recurrent", 0.9, 1), ("mlp", 0, 0.25)])
def test_only_a_memory_learns_to_name_a_face_that_it_was_told_earlier(tmp_path, network, least, most):
    length = "total_steps=6e5", "checkpoint_every=6e5"  # some seeds are still climbing at the benchmark's 4e5
    settings = "eval.games=600", "progress=false", "device=cpu"
    run = train(*RECALL, *length, *settings, f"network={network}", f"out={tmp_path}")
    assert least <= float(progress(run)[-1]["eval/mean_score"]) <= most
