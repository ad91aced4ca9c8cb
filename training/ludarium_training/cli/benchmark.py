"""`ludarium benchmark`."""

import contextlib
import sys

import ludarium
from ludarium_training.benchmarking import RESULT_FILE, benchmark
from ludarium_training.cli import options
from ludarium_training.files import tentative_folder

DESCRIPTION = """\
Plays the benchmark's fixed protocol: one seat of the agent against tables of
random, heuristic, search and pretrained. It prints and saves the win shares
with their 95% intervals, and a row for a LaTeX table."""

EXAMPLES = """\
examples:
  ludarium benchmark alea runs/a
  ludarium benchmark cetatea ours=my_module:make --players 6 --out results/ours"""


def run(argv: list[str]) -> int:
    parser = options.Parser("benchmark", DESCRIPTION, f"{options.AGENTS}\n\n{EXAMPLES}")
    parser.add_argument("game", metavar="GAME", help="alea, cetatea or aleph")
    parser.add_argument("agent", metavar="AGENT", help="the agent in one seat")
    options.add_players(parser)
    parser.add_argument("--protocol", type=options.count, default=1, metavar="N", help="its version (default: 1)")
    options.add_running(parser, out="for the result and its games; it resumes from those (default: a new one in runs/)")
    args = parser.parse(argv)
    game = ludarium.game(args.game, num_players=args.players)
    with contextlib.ExitStack() as stack, options.quietly():
        args.out = args.out or stack.enter_context(tentative_folder(f"benchmark-{game.id}"))
        try:
            result = benchmark(game, args.agent, protocol=args.protocol, **options.running(args))
        except KeyboardInterrupt as error:
            error.add_note(f"To go on, give it --out {args.out}")
            raise
    options.show(result, args)
    print(f"Saved as {RESULT_FILE} in {args.out}.", file=sys.stderr)
    return 0
