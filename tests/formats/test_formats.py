"""The files that any release wrote still open, and mean what they meant. Never edit them to make these pass."""

import json
import re
import shutil
from dataclasses import replace

import pytest

import ludarium
from formats.write import BRIEF, HERE, MINI, RUNS, SHORTER, brief_benchmark, chances, first_moves
from ludarium.agents.evaluation import load_weights, strength
from ludarium.render import Replay
from ludarium_training import evaluate, exploit, nash_conv, tournament, train
from ludarium_training.arena import stored_games
from ludarium_training.checkpoints import find_checkpoint, read_info
from ludarium_training.cli import main
from manual.pages import ROOT, text_of

RELEASES = sorted(path.parent.name for path in HERE.glob("*/expected.json"))
NEVER_WROTE = {"0.1.0": ("nash-conv.json", "runs/cetatea")}
DUEL = ludarium.game("alea", num_players=2)


@pytest.fixture(params=RELEASES)
def files(request, tmp_path, monkeypatch):
    """A copy of one release's folder, as the working folder."""
    monkeypatch.chdir(folder := shutil.copytree(HERE / request.param, tmp_path / "files"))
    return folder


@pytest.fixture
def needs(files, request):
    """Gives a path in the release's folder. Only what that release never wrote is skipped; a lost file fails."""

    def path(name):
        if name in NEVER_WROTE.get(request.node.callspec.params["files"], ()):
            pytest.skip("this release wrote no such file")
        return files / name

    return path


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def losses(old, new, place=""):
    """The keys of a stored result that today's lacks, or gives as another kind of value."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from losses(value, new[key], f"{place}.{key}") if key in new else [f"{place}.{key}"]
    elif isinstance(old, list) and isinstance(new, list):
        for one, other in zip(old[:1], new[:1], strict=False):
            yield from losses(one, other, f"{place}[0]")
    elif len({float if type(value) is int else type(value) for value in (old, new)}) > 1:
        yield place


def assert_keeps(path, result):
    stored, today = read(path), json.loads(json.dumps(result.as_dict()))
    assert stored["format"] == today["format"]
    assert stored["version"] < today["version"] or list(losses(stored, today)) == []


def test_a_lost_key_is_noticed():
    assert list(losses({"a": [{"b": 1}], "c": 1, "d": 1}, {"a": [{}], "c": "1", "d": 0.5})) == [".a[0].b", ".c"]


def test_every_format_of_the_code_has_a_file_and_a_row_in_the_docs():
    sources = (path.read_text(encoding="utf-8") for top in ("envs", "training") for path in ROOT.glob(f"{top}/**/*.py"))
    formats = {name for source in sources for name in re.findall(r'"(ludarium-[a-z-]*[a-z])"', source)}
    lines = [json.loads(path.read_bytes().splitlines()[0]) for path in HERE.glob("*/**/*.jsonl")]
    stored = {(data.get("format"), data.get("version")) for data in [*map(read, HERE.glob("*/**/*.json")), *lines]}
    listed = dict(re.findall(r"\| `(ludarium-[a-z-]*[a-z])` \| (\d+) \|", text_of("docs/architecture.md")))
    assert formats and formats == set(listed)
    if ludarium.__version__ in RELEASES:  # until then, a new format has no file
        assert {(name, int(version)) for name, version in listed.items()} <= stored


@pytest.mark.parametrize("name", SHORTER)
def test_components_and_replays(files, name):
    game = ludarium.game(name, num_players=2, components=f"components/{name}.yaml")
    assert game.components_hash == read(files / "expected.json")["components"][name]
    *_, end = Replay.load(f"replays/{name}.json").states()
    assert end.scores == read(files / f"replays/{name}.json")["result"]["scores"]


def test_stored_games_play_again(files):
    games = list(stored_games("arena"))
    assert len(games) == read(files / "arena/results.json")["games"]
    for number, stored in enumerate(games):
        assert main(["replay", "arena", "--number", str(number), "--save", "game.json"]) == 0
        assert read(files / "game.json")["result"] == {"scores": stored.scores, "winners": stored.winners}


def test_a_tournament_goes_on_in_its_folder_with_the_same_result(files):
    shutil.copy("arena/results.json", "before.json")
    result = tournament(DUEL, ["heuristic", "random", "runs/alea"], games=2, out="arena")
    assert_keeps(files / "before.json", result)
    for payoff in read(files / "before.json")["payoffs"]:
        assert result.payoff(payoff["agent"], payoff["against"]).mean_score == payoff["mean_score"]


def test_other_results_keep_their_keys(files):
    assert_keeps(files / "evaluation.json", evaluate(DUEL, "runs/alea", "random", games=2))
    assert_keeps(files / "exploitation.json", exploit(DUEL, "random", *BRIEF, games=2, out="exploiter"))


def test_a_benchmarks_result_keeps_its_keys_and_its_folder(files):
    assert_keeps(files / "benchmark/benchmark.json", brief_benchmark(DUEL, "runs/alea"))
    with pytest.raises(ValueError, match="holds the result of another agent"):
        brief_benchmark(DUEL, "heuristic", out="benchmark")


def test_a_scorecard_and_an_exact_result_keep_their_keys(files, needs):
    assert_keeps(needs("nash-conv.json"), nash_conv(MINI, "random"))
    assert_keeps(files / "scorecard/benchmark.json", brief_benchmark(DUEL, "runs/alea", number=99))


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name", RUNS)
def test_a_checkpoint_plays_as_it_did(files, needs, name):
    needs(f"runs/{name}")
    game, expected = ludarium.game(name, num_players=2), read(files / "expected.json")["runs"][name]
    found = chances(game, ludarium.agent(f"runs/{name}", game), expected["actions"])
    assert found == pytest.approx(expected["chances"], rel=1e-4)


@pytest.mark.parametrize("name", RUNS)
def test_a_run_resumes(needs, name):
    before = read_info(find_checkpoint(needs(f"runs/{name}")))
    run = train(f"out=runs/{name}", "resume=true", f"total_steps={before.steps + 1}")
    after = read_info(find_checkpoint(run))
    assert after.steps > before.steps and after.weights_sha256 != before.weights_sha256


def test_a_heuristics_constants_and_an_evaluations_weights(files):
    definition = DUEL._engine.definition
    bot = replace(definition.bot, constants=files / "authoring/constants.json")
    game = ludarium.Game(replace(definition, bot=bot), num_players=2)
    moves = [first_moves(one, ludarium.agent("heuristic", one, 0)) for one in (game, DUEL)]
    assert moves[0] == moves[1]
    weights = load_weights(replace(definition.guide, weights=files / "authoring/evaluation.json"))
    assert strength(weights[0], [3.0]) == 3 + 32 * (3 * 0.5 + 0.5) * 0.5
