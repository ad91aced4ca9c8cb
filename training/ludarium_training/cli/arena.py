"""`ludarium arena`."""

import sys
from pathlib import Path

from ludarium_training.arena import tournament
from ludarium_training.arena.matches import DEFAULT_MIXED
from ludarium_training.arena.reports.files import PAGE
from ludarium_training.cli import FAILED, options

DESCRIPTION = """\
Plays everyone against everyone, on shared deals with rotated seats, and prints
win shares and ratings with 95% intervals. An agent that raises or plays
illegally is withdrawn: the others' results are complete, and the status is 1."""

EXAMPLES = """\
A sweep's folder stands for all its runs. Runs that differ only in their seed,
or that share a label, are also pooled as one method.

examples:
  ludarium arena alea runs/a runs/b heuristic random
  ludarium arena alea runs/a heuristic --checkpoints all --out arenas/a
  ludarium arena alea ppo=runs/1 ppo=runs/2 ppo=runs/3 mine=my_agent:make"""


def _checkpoints(text: str) -> int | str:
    return text if text == "all" else options.count(text)


def run(argv: list[str]) -> int:
    parser = options.Parser("arena", DESCRIPTION, f"{options.AGENTS}\n\n{EXAMPLES}")
    out = "store the games there, play only those that it lacks, and write the report (HTML, CSV, JSON, LaTeX)"
    options.add_playing(parser, games="for each lineup of agents", out=out)
    parser.add_argument("agents", nargs="+", metavar="AGENT", help="two or more")
    checkpoints = "enter N evenly spaced checkpoints of each run, or all (default: 1, the latest)"
    parser.add_argument("--checkpoints", type=_checkpoints, default=1, metavar="N|all", help=checkpoints)
    mixed = "at most so many mixed lineups, besides each agent alone against each other (default: %(default)s)"
    parser.add_argument("--mixed", type=options.count, default=DEFAULT_MIXED, metavar="N", help=mixed)
    args = parser.parse(argv)
    with options.quietly():
        game = options.game_of(args)
        result = tournament(game, args.agents, mixed=args.mixed, checkpoints=args.checkpoints, **options.playing(args))
    options.show(result, args)
    if args.out is not None:
        print(f"The report is {Path(args.out, PAGE)}", file=sys.stderr)
    return FAILED if result.failures else 0
