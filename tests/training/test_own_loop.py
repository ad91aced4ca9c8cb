"""Callbacks, networks that were trained elsewhere, and agents that say how they were trained."""

import sys

import numpy as np
import pytest
import torch

import ludarium
from ecosystem.python_environments import run as run_command
from ludarium_training import evaluate, save_checkpoint, tournament, train
from ludarium_training.checkpoints import checkpoints_of, find_checkpoint, read_info
from ludarium_training.networks.base import decisions_of
from training.own_parts import SMALL, Tiny, final_files, progress

GAME = ludarium.game("alea", num_players=2)


def test_a_callback_is_given_each_row_and_each_checkpoint(tmp_path):
    updates = []
    run = train(*SMALL, "checkpoint_every=400", f"out={tmp_path}", callbacks=[updates.append])
    logged = [(str(one.steps), f"{one.logged['train/value_loss']:.6g}") for one in updates]
    assert logged == [(row["steps"], row["train/value_loss"]) for row in progress(run)]
    assert [one.checkpoint for one in updates if one.checkpoint] == checkpoints_of(run)
    with pytest.raises(ValueError, match="callbacks must be a list of functions"):
        train(*SMALL, callbacks=print)


@pytest.mark.parametrize("opponents", ["self", "heuristic"])
def test_a_run_that_a_callback_stops_has_an_agent_and_resumes_exactly(tmp_path, opponents):
    def stop(update):
        if not update.checkpoint and len(checkpoints_of(update.run)) == saved:
            stopped.append(update.steps)
            update.stop()

    settings = [*SMALL, "game.num_players=2", f"opponents={opponents}", "total_steps=1200", "checkpoint_every=500"]
    whole, stopped = train(*settings, f"out={tmp_path / 'whole'}"), []
    for saved in (0, 2):  # noqa: B007
        run = train(*settings, f"out={tmp_path / 'run'}", "resume=true", callbacks=[stop])
        assert read_info(find_checkpoint(run)).steps == stopped[-1] < 1200
    train(f"out={run}", "resume=true")
    assert final_files(run) == final_files(whole) and progress(run) == progress(whole)


def test_a_saved_network_is_an_agent_that_says_only_what_is_known(tmp_path):
    networks = [Tiny(GAME, 0, width=3).eval() for _ in range(2)]
    save_checkpoint(networks[1], GAME, tmp_path / "a", {"width": 3})
    paths = [
        save_checkpoint(networks[0], GAME, tmp_path / "a", {"width": 3}),
        save_checkpoint(networks[1], GAME, tmp_path / "b", {"width": 3}, ["heuristic-v0"]),
    ]
    view = GAME.new_state(0).view()
    expected = networks[0](decisions_of(view, False, torch.device("cpu")))[0].softmax(0).detach()
    np.testing.assert_allclose(
        ludarium.agent(paths[0], GAME, trust=True).probabilities(view)[view.action_mask], expected, 1e-5
    )
    text = str(evaluate(GAME, f"a={paths[0]}", f"b={paths[1]}", games=2, trust=True))
    assert "a: plain, opponents in training unknown" in text and "b: plain, trained against heuristic" in text
    seeds = tournament(GAME, [f"m={path}" for path in paths], games=2, trust=True, out=tmp_path / "arena")
    assert seeds.methods["m"].agents == ["m/1", "m/2"] and seeds.agents["m/1"]["steps"] is None
    tuned = train(*SMALL, "game.num_players=2", f"init={paths[0]}", "trust=true", f"out={tmp_path / 'tuned'}")
    assert read_info(find_checkpoint(tuned)).trained_against is None


def test_what_could_not_be_loaded_or_would_replace_a_run_is_not_saved(trained, tmp_path):
    class Local(Tiny):
        pass

    for network, keywords, message in (
        (Tiny(GAME, 0, width=3), {}, r"differs from this one in body\.0\.weight; give the keywords"),
        (Tiny(GAME, 0), {"arguments": {"depth": 2}}, "its keys: width"),
        (Tiny(GAME, 0), {"arguments": {"width": torch.relu}}, "what JSON can hold"),
        (Tiny(GAME, 0), {"trained_against": "heuristic"}, "must be a list"),
        (Tiny(GAME, 5), {}, "action features or 0, not 5"),
        (Local(GAME, 0), {}, "top level of a module"),
        (torch.nn.Linear(1, 1), {}, r"must be a ludarium_training\.Network"),
    ):
        with pytest.raises(ValueError, match=message):
            save_checkpoint(network, GAME, tmp_path / "new", **keywords)
    assert not list(tmp_path.iterdir())
    for taken in (trained, find_checkpoint(trained)):
        with pytest.raises(ValueError, match="left alone"):
            save_checkpoint(Tiny(GAME, 0), GAME, taken)


@pytest.mark.slow
def test_a_scripts_own_class_is_named_by_the_script(tmp_path):
    (tmp_path / "loop.py").write_text(
        "import ludarium, ludarium_training\nfrom ludarium_training.ppo.network import Mlp\nclass Net(Mlp): pass\n"
        "if __name__ == '__main__': ludarium_training.save_checkpoint(Net(ludarium.game('alea'), 0), 'alea', 'a')"
    )
    run_command(sys.executable, "loop.py", cwd=tmp_path)
    assert read_info(tmp_path / "a").network == {"_target_": "loop.Net"}


def test_a_greedy_agent_is_certain_of_what_it_plays(trained):
    game = ludarium.game("alea")
    agent, batch = ludarium.agent(trained, game, greedy=True), ludarium.batch(game, 8)
    batch.reset(deals=range(7))
    chances = agent.probabilities(batch.view())
    assert (chances[:7] == np.eye(game.num_actions)[agent.act(batch.view())[:7]]).all() and not chances[7].any()


def stating(game, seed, track):
    agent = ludarium.agent("random", game, seed)
    agent.track, agent.trained_against = track, ["random"]
    return agent


def test_an_agent_from_a_factory_may_state_its_training(monkeypatch):
    monkeypatch.setitem(sys.modules, "mine", sys.modules[__name__])
    for agent in ("mine:stating:assisted", stating(GAME, 0, "assisted")):
        assert ": assisted, not trained against heuristic" in str(evaluate(GAME, agent, "random", games=2))
    with pytest.warns(UserWarning, match="did you mean 'plain'"):
        assert ": unknown track, not trained" in str(evaluate(GAME, "mine:stating:plian", "random", games=2))
