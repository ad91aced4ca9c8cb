"""Training on many sets of components, and networks that read the context."""

import gymnasium
import numpy as np
import pytest
import yaml

import ludarium
from ludarium_training import evaluate, load_maskable_ppo, save_checkpoint, train
from ludarium_training.checkpoints import find_checkpoint, read_info
from training.own_parts import RECURRENT, SMALL, ContextReader, Tiny, assert_resumes_exactly, new_trainer, own


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return assert_resumes_exactly(tmp_path_factory.mktemp("runs"), "game.components=train", "context=true")


@pytest.fixture(scope="module")
def unseen():
    return ludarium.game("alea", components="test")


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_checkpoint_names_its_sets_and_plays_on_others(run, unseen):
    info = read_info(find_checkpoint(run))
    assert (
        info.trained_on == [f"train-v1-{info.components_hash}"] and info.options["components"]["generated"] == "train"
    )
    assert [evaluate(game, run, "random", games=4).games for game in (unseen, "alea")] == [4, 4]


def test_its_policy_depends_on_the_context_and_is_the_same_as_a_stock_model(run, unseen):
    agent, view = ludarium.agent(run, unseen), unseen.new_state(0).view()
    env = gymnasium.make("ludarium/alea-v0", components="test", action_features=True, context=True)
    policy = load_maskable_ppo(run, env).policy
    features = np.zeros((unseen.num_actions, len(unseen.action_feature_names)), np.float32)
    _, actions, features[actions] = view.action_features()
    given = {"observation": view.observation[0], "action_features": features, "context": view.context[0]}
    chances = agent.probabilities(view)
    stock = policy.get_distribution(policy.obs_to_tensor(given)[0], view.action_mask).distribution.probs
    np.testing.assert_allclose(stock.detach(), chances, atol=1e-6)
    view.context[:] += 1
    assert not np.allclose(agent.probabilities(view), chances)


def test_a_fine_tuned_agent_keeps_the_context_and_adds_a_list_of_files_to_its_sets(run, tmp_path):
    sets = [ludarium.generate("alea", seed) for seed in (7, 8)]
    for name, components in zip(("să.yaml", "007"), sets, strict=True):
        (tmp_path / name).write_text(yaml.safe_dump(components), encoding="utf-8")
    listed = f"game.components=[{tmp_path / 'să.yaml'}, {tmp_path / '007'}]"
    info = read_info(find_checkpoint(train(*SMALL, listed, f"init={run}", f"out={tmp_path / 'run'}")))
    hashes = {ludarium.game("alea", components=one).components_hash for one in sets}
    assert set(info.trained_on) == hashes | set(read_info(find_checkpoint(run)).trained_on)
    assert info.context_size and len(info.options["components"]) == 2
    (tmp_path / "007").unlink()
    assert train(f"out={tmp_path / 'run'}", "resume=true", "total_steps=700")


@pytest.mark.parametrize(
    "network",
    [["network=mlp"], [*RECURRENT, "critic=central"], [own("network", Tiny)], [own("network", ContextReader)]],
    ids=["mlp", "recurrent", "a user's", "a user's that asks for it"],
)
def test_any_network_is_given_it_at_the_end_of_the_observation(network):
    trainer, seen = new_trainer("context=true", *network), []
    update = trainer._learner.update
    trainer._learner.update = lambda rollout: seen.append(next(rollout.minibatches(8))) or update(rollout)
    trainer.update()
    context = trainer.game.new_state(0).view().context
    assert (seen[0].decisions.observation[:, trainer.game.observation_size :].numpy() == context).all()


def test_a_network_that_asks_for_it_is_saved_with_it_and_not_trained_without(unseen, tmp_path):
    path = save_checkpoint(ContextReader(unseen, 0), unseen, tmp_path)
    assert evaluate(unseen, path, "random", games=4, trust=True).games == 4
    with pytest.raises(ValueError, match="ContextReader reads the context, so it needs context=true"):
        new_trainer(own("network", ContextReader))
    with pytest.raises(ValueError, match="has no context, so context=true cannot be obeyed"):
        new_trainer("game=benchmarks.trainer.recall:DEFINITION", "context=true")
