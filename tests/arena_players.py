"""Agents for the arena's tests, most of them badly behaved. Workers import this module by name."""

import asyncio
import os
import signal
import time
from pathlib import Path

import numpy as np

import ludarium

made = []
"""The tags of the `tagged` agents that have played, one for each chunk."""


class Plain:
    """Plays at random, after a hook for subclasses."""

    def __init__(self, game, seed, argument=None):
        self.inner, self.argument, self.calls = ludarium.agent("random", game, seed), argument, 0

    def before(self, view):
        pass

    def act(self, view):
        self.calls += 1
        self.before(view)
        return self.inner.act(view)


class Tagged(Plain):
    def before(self, view):
        if self.calls == 1:
            made.append(self.argument)


class Raises(Plain):
    def before(self, view):
        if self.calls == 20:
            raise RuntimeError("out of <b>ideas</b>")


class Exits(Plain):
    def before(self, view):
        raise SystemExit(0)


class Cancelled(Plain):
    def __init__(self, game, seed, when):
        super().__init__(game, seed)
        if when == "made":
            raise asyncio.CancelledError

    def before(self, view):
        raise asyncio.CancelledError


class Unspeakable(Plain, BaseException):
    def before(self, view):
        raise self

    def __str__(self):
        raise GeneratorExit


class Wanders(Plain):
    """Goes to the folder `argument` when it is made, and expects to be there when it acts."""

    def __init__(self, game, seed, argument):
        super().__init__(game, seed, argument)
        os.chdir(argument)

    def before(self, view):
        assert Path.cwd().samefile(self.argument)
        os.chdir("..")


class NeedsFile(Plain):
    def before(self, view):
        assert Path(self.argument).exists()


class Illegal(Plain):
    def act(self, view):
        if self.argument == "masked":
            return view.action_mask.argmin(axis=1)
        answers = {"negative": -1, "wrapping": 2**16, "fraction": 1.5, "none": None}
        return np.full(len(view), answers[self.argument]) if self.argument in answers else [0] * (len(view) + 1)


class Talks(Plain):
    def before(self, view):
        print("thinking")


class ReadsEvents(Plain):
    needs_events = True

    def before(self, view):
        if self.calls > 5:
            assert view.events(0)


class Interrupted(Tagged):
    """Meets Ctrl-C in its third chunk, while the environment says so."""

    def before(self, view):
        if len(made) == 2 and self.calls == 1 and os.environ.get("ARENA_INTERRUPT"):
            raise KeyboardInterrupt
        super().before(view)


class Killed(Plain):
    """Kills its own process in its second chunk there, once: if it can take away the file `argument`/fuse."""

    def before(self, view):
        if self.calls == 1:
            made.append("killed")
            if made.count("killed") > 1:
                try:
                    Path(self.argument, "fuse").unlink()
                except FileNotFoundError:
                    return
                os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
                time.sleep(60)


class Crashes(Plain):
    def before(self, view):
        os._exit(1)


def lacks_its_file(game, seed):
    return Path("no.weights").read_bytes()


def cannot_be_made(game, seed):
    raise RuntimeError("no weights")


class Predictable:
    """The heuristic, but it always takes the first of the actions of this kind, such as Cetatea's battle cards."""

    def __init__(self, game, seed, kind):
        self.inner, self.span = ludarium.agent("heuristic", game, seed), game.action_layout[kind]

    def act(self, view):
        choices = view.action_mask[:, self.span]
        return np.where(choices.any(axis=1), self.span.start + choices.argmax(axis=1), self.inner.act(view))


class First:
    """Always plays its lowest legal action."""

    def __init__(self, game, seed):
        pass

    def act(self, view):
        return view.action_mask.argmax(axis=1)


class OnlyDefault:
    """The shipped agent on the default board. On others it is `weak`, `raises` as it plays, or stays `unmade`."""

    def __init__(self, game, seed, elsewhere):
        self.at_home, self.elsewhere = game.options["components"] is None, elsewhere
        self.inner = ludarium.agent("pretrained-v1" if self.at_home else "random", game, seed)
        self.board = game.components if elsewhere == "unmade" else None

    def act(self, view):
        if not self.at_home and self.elsewhere == "raises":
            raise RuntimeError("no other boards, please")
        return self.inner.act(view)


def named(game, seed, name):
    """`heuristic/2` is the heuristic, as if from a second training seed."""
    return ludarium.agent(name.partition("/")[0], game, seed)
