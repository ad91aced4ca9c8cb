"""Writes small files of every stored format into a folder named for this release: `python tests/formats/write.py`.

A folder that was released is never written again.
"""

import contextlib
import json
import shutil
import sys
import tempfile
from pathlib import Path
from unittest import mock

import yaml

import ludarium
import ludarium_training
from ludarium.render import Replay
from ludarium.text.models import Model, Reply, Tokens
from ludarium_training import benchmarking, cli

HERE = Path(__file__).parent
SHORTER = {"alea": {"rounds": {2: 1}}, "cetatea": {"rounds": 1}, "aleph": {"turn_limit": 3}}
MINI = ludarium.game("cetatea", num_players=2, components="mini")
BRIEF = ["total_steps=100", "checkpoint_every=100", "ppo.games=4", "ppo.steps=32", "ppo.minibatch=32", "eval.games=0"]
TINY = [
    "network.hidden=[4]",
    "network.scorer=[4]",
    "device=cpu",
    "ppo.learning_rate=0.05",
]  # so that no policy is near uniform
RUNS = {
    # SOAP would keep matrices as wide as the observation for this one.
    "alea": ["game.num_players=2", "network=mlp", "ppo.optimizer=adam", "opponents=default"],
    "aleph": ["network.encoder=2", "network.blocks=[phase]", "network.kinds=[]", "ppo.optimizer=soap"],
    "cetatea": [
        *("game.num_players=2", "network=recurrent", "network.memory=4", "network.events=4", "ppo.optimizer=adam"),
        *("learner=mmd", "learner.magnet_rate=0.1", "average=0.5", "critic=central", "opponents=league"),
    ],
}


def first_moves(game, agent, count=40):
    """The actions with which an agent opens a game against itself."""
    state, actions = game.new_state(0), []
    for _ in range(count):
        actions.append(int(agent.act(state.view())[0]))
        state.step(actions[-1])
    return actions


def chances(game, agent, actions):
    """For each of these actions in turn, the chance that a checkpoint gives it."""
    state, found = game.new_state(0, record=True), []
    for action in actions:
        found.append(float(agent.probabilities(state.view())[0, action]))
        agent.act(state.view())  # which moves a memory on
        state.step(action)
    return found


def brief_benchmark(game, agent, out=None, number=0):
    """By a protocol of four games. Its number passes for no real one: 0 is like protocol 1, and 99 like protocol 2."""
    protocol = benchmarking.Protocol(("random", "heuristic"), {(game.id, 2): (2, 2)})
    with mock.patch.dict(benchmarking.PROTOCOLS, {number: protocol}):
        return benchmarking.benchmark(game, agent, protocol=number, out=out)


def _write(path, text):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(text if isinstance(text, str) else json.dumps(text) + "\n", encoding="utf-8", newline="\n")


def _games():
    """A file of components and a replay for each game. Returns the components' hashes."""
    hashes = {}
    for name, changes in SHORTER.items():
        game = ludarium.game(name, num_players=2, components=ludarium.game(name).components | changes)
        text = yaml.safe_dump(game.components, sort_keys=False, allow_unicode=True, default_flow_style=None)
        _write(f"components/{name}.yaml", text)
        state, agent, actions = game.new_state(0), ludarium.agent("random", game, 0), []
        while not state.is_over:
            actions.append(int(agent.act(state.view())[0]))
            state.step(actions[-1])
        Replay(game, 0, actions, ["random", "random"]).save(f"replays/{name}.json")
        hashes[name] = game.components_hash
    return hashes


def _runs():
    """Returns what each run's agent makes of the opening of a game."""
    openings = {}
    for name, settings in RUNS.items():
        run = ludarium_training.train(f"game={name}", *settings, *BRIEF, *TINY, f"out=runs/{name}")
        shutil.rmtree(run / "tensorboard")
        (run / ".lock").unlink(missing_ok=True)
        game = ludarium.game(name, num_players=2)
        actions = first_moves(game, ludarium.agent("random", game, 0))
        openings[name] = {"actions": actions, "chances": chances(game, ludarium.agent(run, game, 0), actions)}
    return openings


def _results(game, scratch):
    ludarium_training.tournament(game, ["heuristic", "random", "runs/alea"], games=2, out=scratch / "arena")
    Path("arena").mkdir()
    for name in ("games.sqlite", "results.json"):
        shutil.copy(scratch / "arena" / name, "arena")
    _write("evaluation.json", ludarium_training.evaluate(game, "runs/alea", "random", games=2).as_dict())
    _write("benchmark/benchmark.json", brief_benchmark(game, "runs/alea").as_dict())
    _write("scorecard/benchmark.json", brief_benchmark(game, "runs/alea", number=99).as_dict())
    _write("nash-conv.json", ludarium_training.nash_conv(MINI, "random").as_dict())
    with contextlib.chdir(scratch):
        exploitation = ludarium_training.exploit(game, "random", *BRIEF, games=2, out="exploiter")
    _write("exploitation.json", exploitation.as_dict())


class _Counted(Model):
    def reply(self, _rules, question):
        return Reply(question.partition("## Legal moves\n\n")[2].splitlines()[0], tokens=Tokens(3, 2, 1))


def counted(game, seed):
    """A text agent that knows its tokens, as a chat agent does."""
    return ludarium.TextAgent(game, _Counted(), seed)


def _conversation():
    game = ludarium.game("alea", num_players=2, components="components/alea.yaml")
    ludarium_training.evaluate(game, f"{__name__}:counted", "random", games=2, out="conversation")
    cli.main(["replay", "conversation", "--number", "0", "--save", "conversation/replay.json"])


def _authors_files(game):
    constants = json.loads(game._engine.definition.bot.constants.read_text(encoding="utf-8"))
    _write("authoring/constants.json", {"version": 1, "2": constants["2"]})
    trait, units = next(iter(game._engine.definition.guide.traits.MEANINGS)), [0.5] * 32
    layer = {"inputs": {trait: units}, "biases": units, "outputs": units}
    _write("authoring/evaluation.json", {"version": 1, "linear": {trait: 1}, **layer})


def main():
    if (folder := HERE / ludarium.__version__).exists():
        sys.exit(f"{folder} is already there; a new format needs a new release")
    with tempfile.TemporaryDirectory() as name:
        (draft := Path(name, "files")).mkdir()
        with contextlib.chdir(draft):
            _write("expected.json", {"components": _games(), "runs": _runs()})
            _results(game := ludarium.game("alea", num_players=2), Path(name))
            _authors_files(game)
            _conversation()
        shutil.copytree(draft, folder)


if __name__ == "__main__":
    main()
