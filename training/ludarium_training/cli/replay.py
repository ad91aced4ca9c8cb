"""`ludarium replay`."""

import argparse
import sys
import warnings
from itertools import islice
from pathlib import Path

from ludarium.render import Replay
from ludarium.text.prompts import OPENING
from ludarium.web.keeping import check_writable
from ludarium_training.arena.play.entrants import printable
from ludarium_training.arena.play.store import stored_exchanges, stored_games, stored_table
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
  ludarium replay arenas/a --number 12 --save game.json
  ludarium replay arenas/a --number 12 --prompts"""

FPS = 2


def _list(folder: Path) -> None:
    for number, stored in enumerate(stored_games(folder)):
        seats = enumerate(zip(stored.seats, stored.scores, strict=True))
        cells = [f"{printable(label)} {score}{' (won)' * (seat in stored.winners)}" for seat, (label, score) in seats]
        print(f"{number:>6}  {', '.join(cells)}")


def _stored(folder: Path, number: int, name: str | None) -> Replay:
    stored = next(islice(stored_games(folder), number, None), None) if 0 <= number < 2**31 else None
    if stored is None:
        raise ValueError(f"{folder} has no game {number}: it holds {sum(1 for _ in stored_games(folder))}, from 0")
    exchanges = stored_exchanges(folder, number)
    try:
        replay = Replay(stored_table(folder, name), stored.seed, stored.actions, stored.seats, exchanges)
        *_, end = replay.states()
        if (end.scores, end.winners) != (stored.scores, stored.winners):
            raise ValueError(f"its scores are {stored.scores}, but its actions lead to {end.scores}")
    except ValueError as error:
        raise ValueError(f"game {number} of {folder} cannot be replayed: {error}") from None
    return replay


def _print_exchanges(replay: Replay, seat: int | None) -> None:
    """The rules, with which every prompt opens, are printed only once."""
    exchanges = [one for one in replay.exchanges if seat in (None, one.seat)]
    if not exchanges:
        raise ValueError(f"no text agent was asked in this game{'' if seat is None else f' in seat {seat}'}")
    last_rules = ""
    for one in exchanges:
        rules = one.prompt[: max(0, one.prompt.find(OPENING))]
        prompt, last_rules = one.prompt.removeprefix(last_rules), rules
        ending = f"refused: {one.refusal}" if one.refusal else f"played: {replay.actions[one.step]}"
        lines = [f"=== step {one.step}, seat {one.seat}: the prompt", *prompt.splitlines()]
        print(*map(printable, [*lines, "=== the reply", *one.reply.splitlines(), f"=== {ending}", ""]), sep="\n")


def _place(path: str | Path) -> Path:
    return Path(path).expanduser().resolve()


def _arguments(argv: list[str]) -> argparse.Namespace:
    parser = options.Parser("replay", DESCRIPTION, EXAMPLES)
    add = parser.add_argument
    add("file", metavar="FILE", help="a replay, or a folder of stored games")
    add("--number", type=options.count, metavar="N", help="which of a folder's games")
    add("--save", metavar="FILE", help="write the game as a replay, and show no page")
    add("--gif", metavar="FILE", help="write the game as an animation, and show no page")
    add("--prompts", action="store_true", help="print the text agents' prompts and replies, and show no page")
    seat = "whose secrets the GIF shows (default: nobody's), or whose prompts are printed (default: all)"
    add("--seat", type=options.count, metavar="N", help=seat)
    add("--fps", type=float, default=FPS, metavar="N", help=f"the GIF's frames a second (default: {FPS})")
    add("--game", metavar="MODULE:NAME", help="the definition of a game that is not registered")
    serving.add_page(parser)
    args = parser.parse(argv)
    args.file = Path(args.file).expanduser()
    args.has_page = not (args.save or args.gif or args.prompts)
    if args.file.is_dir() and args.number is None and not args.has_page:
        parser.error("say which of the folder's games, with --number; the folder alone lists them")
    if args.file.is_file() and args.number is not None:
        parser.error("--number is for a folder of stored games; a file holds one game")
    if args.seat is not None and not (args.gif or args.prompts):
        parser.error("--seat is for --gif and --prompts; the page has its own choice of seat")
    if args.gif and _place(args.gif) in (_place(args.file), _place(args.save or args.file)):
        parser.error("--gif would overwrite the replay; give it a file of its own")
    if args.fps != FPS and not args.gif:
        warnings.warn("--fps has no effect without --gif", stacklevel=1)
    if not args.has_page or (args.file.is_dir() and args.number is None):
        serving.warn_of_port(args, "--save, --gif, --prompts or a list of games")
    return args


def run(argv: list[str]) -> int:
    args = _arguments(argv)
    if args.file.is_dir() and args.number is None:
        _list(args.file)
        return 0
    replay = _stored(args.file, args.number, args.game) if args.file.is_dir() else Replay.load(args.file, args.game)
    for path in filter(None, (args.gif, args.save)):
        check_writable(path)  # so that a command with two files to write is refused before it writes the first
    if args.prompts:
        _print_exchanges(replay, args.seat)
    if args.gif:  # before --save, since it may refuse --seat or --fps
        print(f"Drawing {len(replay.actions)} steps into {args.gif}", file=sys.stderr)
        replay.save_gif(args.gif, args.seat, args.fps)
    if args.save:
        replay.save(args.save)
    if args.has_page:
        require("play", "The page (unlike --gif)")
        from ludarium.web.server import replay_app

        serving.serve(replay_app(replay), args)
    return 0
