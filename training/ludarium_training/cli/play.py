"""`ludarium play`."""

import contextlib
import io
import sys

from ludarium.web import terminal
from ludarium.web.advice import Adviser
from ludarium.web.keeping import Keeper
from ludarium.web.sitting import OpponentError, Sitting
from ludarium_training.cli import options, serving
from ludarium_training.extras import require

DESCRIPTION = """\
Seats you at a table of one agent, on a page that only this machine can reach,
or in the terminal."""

EXAMPLES = """\
examples:
  ludarium play alea
  ludarium play aleph --against runs/a --seat 1
  ludarium play cetatea --players 2 --terminal --save game.json"""


def _leave(keeper: Keeper, sitting: Sitting, name: str) -> None:
    """A last write, which may have failed before, or have been cut short by Ctrl-C."""
    replay = sitting.replay()
    if keeper.latest and keeper.latest.seed != replay.seed:
        replay = keeper.latest  # the person has not moved in the new game
    if replay.actions:
        keeper.keep(replay)
        if keeper.error:
            raise keeper.error
        print(f"The replay is {name}", *(f"An earlier game is {path}" for path in keeper.earlier), sep="\n")


def run(argv: list[str]) -> int:
    parser = options.Parser("play", DESCRIPTION, f"{options.AGENTS}\n\n{EXAMPLES}")
    add = parser.add_argument
    add("game", metavar="GAME", help="alea, cetatea or aleph")
    add("--against", default="heuristic", metavar="AGENT", help="in the other seats (default: heuristic)")
    add("--adviser", metavar="AGENT", help="who gives advice (default: a network that you play, or else heuristic)")
    add("--seat", type=options.count, default=0, metavar="N", help="yours (default: 0)")
    add("--seed", type=options.count, metavar="N", help="of the deals and the agent (default: a new one)")
    add("--greedy", action="store_true", help="a checkpoint plays its likeliest action, not a sample")
    add("--trust", action="store_true", help="let a checkpoint import the network that it names, which runs its code")
    add("--terminal", action="store_true", help="play here, by typing moves")
    add("--save", metavar="FILE", help="keep the latest game there as a replay, and earlier ones beside it")
    options.add_table(parser)
    serving.add_page(parser)
    args = parser.parse(argv)
    if args.terminal:
        serving.warn_of_port(args, "--terminal")
        if isinstance(sys.stdin, io.TextIOWrapper):
            with contextlib.suppress(io.UnsupportedOperation):  # a program that calls this may have read from it
                sys.stdin.reconfigure(errors="replace")  # a stray byte is a wrong move, and not the game's end
    else:
        require("play", "The page (unlike --terminal)")
    keeper = None if args.save is None else Keeper(args.save)
    loading = {"greedy": args.greedy, "trust": args.trust}
    sitting = Sitting(options.game_of(args), args.against, seat=args.seat, seed=args.seed, keeper=keeper, **loading)
    adviser = Adviser(sitting, args.adviser)
    try:
        if args.terminal:
            terminal.play(sitting, adviser)
        else:
            from ludarium.web.server import play_app

            serving.serve(play_app(sitting, adviser), args)
    except OpponentError as error:
        raise ValueError(f"{error}: {error.__cause__!r}") from error
    finally:
        if keeper:
            _leave(keeper, sitting, args.save)
    return 0
