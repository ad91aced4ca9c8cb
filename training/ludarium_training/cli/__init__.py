"""The `ludarium` command."""

import argparse
import importlib
import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any

COMMANDS = {
    "info": "list the games, their options and spaces, and the agents; print components",
    "train": "train an agent by self-play PPO",
    "eval": "play one agent against a table of another",
    "arena": "play everyone against everyone, for payoffs, ratings and a report",
    "benchmark": "run the fixed protocol, for a result to publish",
    "exploit": "train or compute a best response, for an agent's exploitability",
    "play": "play against an agent, in the browser or the terminal",
    "replay": "step through a saved game in the browser, or write it as a GIF",
    "compile": "compile the games ahead of time, for a container or a cluster",
}
"""Each is a module of this package with a function `run(argv) -> int`, imported only when it is called."""

FAILED, MISUSED, INTERRUPTED = 1, 2, 130


def _parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:<11}{summary}" for name, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="ludarium",
        usage="%(prog)s [-h] [--version] COMMAND ...",
        description=f"Board games of dice and secrets, as a reinforcement-learning benchmark.\n\ncommands:\n{listing}",
        epilog="`ludarium COMMAND --help` explains a command.\nLUDARIUM_TRACEBACK=1 shows where an error arose.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    return parser


def _dispatch(argv: list[str]) -> int:
    import ludarium
    from ludarium.core.wording import unknown

    if argv and argv[0] in COMMANDS:
        status: int = importlib.import_module(f"{__name__}.{argv[0]}").run(argv[1:])
        return status
    parser = _parser()
    if argv and not argv[0].startswith("-"):
        parser.error(unknown("command", argv[0], COMMANDS))
    if parser.parse_args(argv).version:
        print(f"ludarium {ludarium.__version__}")
        return 0
    parser.print_help(sys.stderr)
    return MISUSED


def _show_warning(message: Warning | str, *_where: Any, **_more: Any) -> None:
    print("warning:", *str(message).split(), file=sys.stderr)


def _explained(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return "there is not enough memory for this" if isinstance(error, MemoryError) else str(error)


def main(argv: Sequence[str] | None = None) -> int:
    """Runs a command and returns its exit status. A user's mistake is one message on standard error."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show must cost no result
    try:
        if os.getcwd() not in sys.path:
            sys.path.append(os.getcwd())  # for `module:factory`; last, so that it hides no installed package
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        print(end="", flush=True)  # a closed pipe fails here, and not as Python exits
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        return FAILED
    except KeyboardInterrupt as interruption:
        print("\nInterrupted.", *getattr(interruption, "__notes__", ()), file=sys.stderr)
        return INTERRUPTED
    except (ValueError, OSError, ImportError, MemoryError) as error:
        if os.environ.get("LUDARIUM_TRACEBACK"):
            raise
        print("error:", _explained(error), *getattr(error, "__notes__", ()), file=sys.stderr)
        return FAILED
    return status
