"""`ludarium replay`."""

import argparse
import sys
from itertools import islice
from pathlib import Path

from ludarium.render import Replay
from ludarium_training.arena.entrants import printable
from ludarium_training.arena.store import stored_games, stored_table
from ludarium_training.cli import options, serving
from ludarium_training.extras import require

DESCRIPTION = """\
Steps through a saved game in the browser, or writes it as a GIF. The folder that
`eval` or `arena` was given as --out holds all their games: alone, it lists them."""

EXAMPLES = """\
examples:
  ludarium replay game.json
  ludarium replay game.json --gif game.gif --seat 0
  ludarium replay arenas/a
  ludarium replay arenas/a --number 12 --save game.json"""


def _list(folder: Path) -> None:
    for number, stored in enumerate(stored_games(folder)):
        seats = enumerate(zip(stored.seats, stored.scores, strict=True))
        cells = [f"{printable(label)} {score}{' (won)' * (seat in stored.winners)}" for seat, (label, score) in seats]
        print(f"{number:>6}  {', '.join(cells)}")


def _stored(folder: Path, number: int, name: str | None) -> Replay:
    stored = next(islice(stored_games(folder), number, None), None) if 0 <= number < 2**31 else None
    if stored is None:
        raise ValueError(f"{folder} has no game {number}: it holds {sum(1 for _ in stored_games(folder))}, from 0")
    try:
        replay = Replay(stored_table(folder, name), stored.seed, stored.actions, stored.seats)
        *_, end = replay.states()
        if (end.scores, end.winners) != (stored.scores, stored.winners):
            raise ValueError(f"its scores are {stored.scores}, but its actions lead to {end.scores}")
    except ValueError as error:
        raise ValueError(f"game {number} of {folder} cannot be replayed: {error}") from None
    return replay


def _arguments(argv: list[str]) -> argparse.Namespace:
    parser = options.Parser("replay", DESCRIPTION, EXAMPLES)
    add = parser.add_argument
    add("file", metavar="FILE", help="a replay, or a folder of stored games")
    add("--number", type=options.count, metavar="N", help="which of a folder's games")
    add("--save", metavar="FILE", help="write the game as a replay, and show no page")
    add("--gif", metavar="FILE", help="write the game as an animation, and show no page")
    add("--seat", type=options.count, metavar="N", help="whose secrets the GIF shows (default: nobody's)")
    add("--fps", type=float, default=2, metavar="N", help="the GIF's frames a second (default: 2)")
    add("--game", metavar="MODULE:NAME", help="the definition of a game that is not registered")
    serving.add_page(parser)
    args = parser.parse(argv)
    args.file = Path(args.file).expanduser()
    if args.file.is_dir() and args.number is None and (args.save or args.gif):
        parser.error("say which of the folder's games, with --number; the folder alone lists them")
    if args.file.is_file() and args.number is not None:
        parser.error("--number is for a folder of stored games; a file holds one game")
    if args.seat is not None and not args.gif:
        parser.error("--seat is for --gif; the page has its own choice of seat")
    return args


def run(argv: list[str]) -> int:
    args = _arguments(argv)
    if args.file.is_dir() and args.number is None:
        _list(args.file)
        return 0
    replay = _stored(args.file, args.number, args.game) if args.file.is_dir() else Replay.load(args.file, args.game)
    if args.save:
        replay.save(args.save)
    if args.gif:
        print(f"Drawing {len(replay.actions)} steps into {args.gif}", file=sys.stderr)
        replay.save_gif(args.gif, args.seat, args.fps)
    if not (args.save or args.gif):
        require("play", "The page (unlike --gif)")
        from ludarium.web.server import replay_app

        serving.serve(replay_app(replay), args)
    return 0
