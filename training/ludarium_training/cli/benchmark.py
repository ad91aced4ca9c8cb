"""`ludarium benchmark`."""

import contextlib
import sys

import ludarium
from ludarium_training.benchmarking import RESULT_FILE, benchmark
from ludarium_training.cli import options
from ludarium_training.files import tentative_folder

DESCRIPTION = """\
Plays a fixed protocol, and prints and saves the win shares with their 95%
intervals, and a row for a LaTeX table. One seat of the agent plays tables of
  1: random, heuristic, search and pretrained
  2: heuristic, search and pretrained-v1, whose worst is the headline; then
     heuristic on the test boards. It also takes a sweep of seeds."""

EXAMPLES = """\
examples:
  ludarium benchmark alea runs/a
  ludarium benchmark alea runs/seeds --protocol 2 --quick
  ludarium benchmark cetatea ours=my_module:make --players 6 --out results/ours"""


def run(argv: list[str]) -> int:
    parser = options.Parser("benchmark", DESCRIPTION, f"{options.AGENTS}\n\n{EXAMPLES}")
    parser.add_argument("game", metavar="GAME", help="alea, cetatea or aleph")
    parser.add_argument("agent", metavar="AGENT", help="the agent in one seat")
    options.add_players(parser)
    parser.add_argument("--protocol", type=options.count, default=1, metavar="N", help="its version (default: 1)")
    parser.add_argument("--quick", action="store_true", help="protocol 2 with few games, not for publication")
    options.add_running(parser, out="for the result and its games; it resumes from those (default: a new one in runs/)")
    args = parser.parse(argv)
    game = ludarium.game(args.game, num_players=args.players)
    with contextlib.ExitStack() as stack, options.quietly():
        args.out = args.out or stack.enter_context(tentative_folder(f"benchmark-{game.id}"))
        try:
            result = benchmark(game, args.agent, protocol=args.protocol, quick=args.quick, **options.running(args))
        except KeyboardInterrupt as error:
            error.add_note(f"To go on, give it --out {args.out}")
            raise
    options.show(result, args)
    print(f"Saved as {RESULT_FILE} in {args.out}.", file=sys.stderr)
    return 0
