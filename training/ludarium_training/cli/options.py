"""The arguments that several commands share."""

import argparse
import contextlib
import json
import sys
from collections.abc import Iterator
from typing import Any, NoReturn, Protocol

import ludarium
from ludarium import Game
from ludarium.core.wording import unknown

AGENTS = """\
An agent is one of:
  random, heuristic          the built-in bots
  search:SIMULATIONS         Monte Carlo search, such as search:1000
  pretrained, pretrained-v1  the checkpoints that are shipped for the table
  PATH                       a checkpoint, or a run, which means its latest one
  module:factory[:argument]  yours, called as factory(game, seed[, argument])
  text:module:function       yours, from a prompt to a reply that names a move
  chat@MODEL[,KEY=VALUE]     a model on the chat server at OPENAI_BASE_URL
LABEL= before it names it in the results. heuristic-v0 and pretrained-v0 are
the same as the bare names."""


class Parser(argparse.ArgumentParser):
    """Says what is wrong in a line or two, with the nearest option."""

    def __init__(self, command: str, description: str, epilog: str) -> None:
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(
            f"ludarium {command}", None, description, epilog, formatter_class=formatter, allow_abbrev=False
        )

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message}\nSee `{self.prog} --help`.\n")

    def parse(self, argv: list[str]) -> argparse.Namespace:
        """Options may stand anywhere, also between agents."""
        options = [name for name in self._option_string_actions if name.startswith("--")]
        for word in argv[: argv.index("--")] if "--" in argv else argv:
            if word.startswith("--") and (name := word.partition("=")[0]) not in options:
                self.error(unknown("option", name, options))
        return self.parse_intermixed_args(argv)


def count(text: str) -> int:
    """A whole number, which may be written as 2e6."""
    with contextlib.suppress(ValueError):
        if float(text).is_integer():
            return int(text) if text.isdigit() else int(float(text))
    raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")


def add_players(group: argparse._ActionsContainer) -> None:
    group.add_argument("--players", type=count, metavar="N", help="how many seats (default: the game's usual number)")


def add_table(parser: Parser, *, alone: str = "") -> None:
    """With `alone`, `--components` may lack its file, and is then `True`."""
    group = parser.add_argument_group("the table")
    add_players(group)
    group.add_argument("--variant", metavar="NAME", help="a named change to the components")
    components = "a YAML file that replaces the default components; or mini, train or test"
    if alone:
        group.add_argument("--components", nargs="?", const=True, metavar="FILE", help=f"{components}; {alone}")
    else:
        group.add_argument("--components", metavar="FILE", help=components)


def game_of(args: argparse.Namespace) -> Game:
    return ludarium.game(args.game, num_players=args.players, variant=args.variant, components=args.components)


def add_playing(parser: Parser, *, games: str, out: str) -> None:
    """The game, and how its games are played. Call it before adding the agents, which follow the game."""
    from ludarium_training.arena.matches import DEFAULT_GAMES

    parser.add_argument("game", metavar="GAME", help="alea, cetatea or aleph")
    add_table(parser)
    group = parser.add_argument_group("the games")
    games += ", rounded up to whole deals (default: %(default)s)"
    group.add_argument("--games", type=count, default=DEFAULT_GAMES, metavar="N", help=games)
    group.add_argument("--seed", type=count, default=0, metavar="N", help="of the deals and the agents (default: 0)")
    add_running(parser, out=out)


def add_running(parser: Parser, *, out: str) -> None:
    group = parser.add_argument_group("checkpoints")
    group.add_argument("--greedy", action="store_true", help="checkpoints play their likeliest action, not a sample")
    trust = "let checkpoints import the network that they name, which runs its code"
    group.add_argument("--trust", action="store_true", help=trust)
    group = parser.add_argument_group("where they are played (no result depends on it)")
    workers = "processes (default: as many of this machine's cores as the work pays for)"
    group.add_argument("--workers", type=count, metavar="N", help=workers)
    group.add_argument("--cluster", metavar="ADDRESS", help="a Ray cluster: HOST:PORT, auto, or local to start one")
    concurrency = "the most calls that text and chat agents make at once (default: 32, or 1 of a plain function)"
    group.add_argument("--concurrency", type=count, metavar="N", help=concurrency)
    group = parser.add_argument_group("the results")
    group.add_argument("--out", metavar="FOLDER", help=out)
    group.add_argument("--json", action="store_true", help="print one JSON object instead of text")


def running(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords that `add_running` stands for."""
    names = ("greedy", "trust", "workers", "cluster", "concurrency", "out")
    return {name: getattr(args, name) for name in names} | {"progress": True}


def playing(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords that `add_playing` stands for."""
    return {"games": args.games, "seed": args.seed, **running(args)}


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """Standard output is for the result alone, so whatever an agent or the trainer prints goes to standard error."""
    with contextlib.redirect_stdout(sys.stderr):
        yield


class Result(Protocol):
    def as_dict(self) -> dict[str, Any]: ...


def show(result: Result, args: argparse.Namespace) -> None:
    print(json.dumps(result.as_dict(), allow_nan=False) if args.json else result)
