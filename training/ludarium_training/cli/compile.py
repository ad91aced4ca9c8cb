"""`ludarium compile`."""

import time

import ludarium
from ludarium.core.cache import FAILURES
from ludarium.core.game import engine_of
from ludarium.core.registry import game_ids
from ludarium_training.cli import options
from ludarium_training.networks import loops

DESCRIPTION = """\
Compiles games now and caches the code, so that no later run waits for it: for
a container's image, or before a cluster's jobs start. One game's code serves
all its tables, variants and components. The trainer's code is compiled too."""

EXAMPLES = """\
examples:
  ludarium compile
  ludarium compile alea aleph
  NUMBA_CACHE_DIR=/shared/cache ludarium compile    later runs need the same setting

Code is cached for the kind of processor that compiled it. For an image that
other machines will run, set NUMBA_CPU_NAME=generic in it, at some cost in speed."""

ROWS = 64  # enough for threads to share


def use_everything(game: ludarium.Game) -> None:
    """A loop is compiled at its first use."""
    state = game.new_state(0)
    state.determinize(state.seat, 0).observe(state.seat)
    batch = ludarium.batch(game, ROWS, seed=0, threads=2)
    batch.reset()
    for name in ("random", "heuristic") if engine_of(game).definition.bot else ("random",):
        batch.step(ludarium.agent(name, game, 0).act(batch.view()))
    (pool := ludarium.batch(game, ROWS, record=True)).reset()
    pool.load(pool)
    pool.view().new_events()
    pool.state(0).information_key(0)
    batch.points()
    batch.view().legal()
    batch.view().action_features()
    state.view().play_out(1, 0)
    while len(state.legal_actions()) == 1:  # search is not asked without a choice
        state.step(state.legal_actions()[0])
    ludarium.agent("search:2", game, 0).act(state.view())


def run(argv: list[str]) -> int:
    parser = options.Parser("compile", DESCRIPTION, EXAMPLES)
    parser.add_argument("games", nargs="*", metavar="GAME", help="by default, all that are installed")
    games = [ludarium.game(name) for name in parser.parse(argv).games or game_ids()]
    loops.compile_all()
    for game in games:
        began = time.monotonic()
        use_everything(game)
        if FAILURES:
            raise ValueError(f"the code could not be cached ({min(FAILURES)}); set NUMBA_CACHE_DIR to another folder")
        print(f"{game.id} is compiled and cached ({time.monotonic() - began:.0f} s)")
    return 0
