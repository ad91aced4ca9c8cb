"""`ludarium eval`."""

from ludarium_training.arena import evaluate
from ludarium_training.cli import options

DESCRIPTION = """\
Plays one agent against a table of another, and prints its win share with a 95%
interval. Every deal is played once with the agent in each seat."""

EXAMPLES = """\
examples:
  ludarium eval alea runs/a
  ludarium eval alea heuristic --against random --players 2 --games 500 --json"""


def run(argv: list[str]) -> int:
    parser = options.Parser("eval", DESCRIPTION, f"{options.AGENTS}\n\n{EXAMPLES}")
    options.add_playing(parser, games="how many", out="store the games there, and resume from those that it holds")
    parser.add_argument("agent", metavar="AGENT", help="the agent in one seat")
    parser.add_argument("--against", default="heuristic", metavar="AGENT", help="in the others (default: heuristic)")
    args = parser.parse(argv)
    with options.quietly():
        result = evaluate(options.game_of(args), args.agent, args.against, **options.playing(args))
    options.show(result, args)
    return 0
