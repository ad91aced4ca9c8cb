"""Prompts and replies: a file for each game, which gains a line as each reply arrives."""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from ludarium.core.formats import parse_stored
from ludarium.render.replays import Exchange
from ludarium.text.models import Reply, Tokens
from ludarium.text.prompts import as_prompt

FOLDER, FORMAT, VERSION = "replies", "ludarium-reply", 1


class TranscriptError(OSError):
    """A reply could not be stored, which is no fault of the agent's."""


class _Line(BaseModel):
    format: str
    version: int
    step: int
    past: str
    """A hash of the game's actions so far. A chunk that is played again, longer, may take another course."""
    attempt: int
    seat: int
    rules: str | None
    """`None` for those of the line before."""
    question: str
    reply: str
    cut_off: bool
    refusal: str | None
    tokens: Annotated[list[Annotated[int, Field(ge=0, lt=2**40)]], Field(min_length=3, max_length=3)]


def path_of(stem: Path, game: int) -> Path:
    """`stem` stands for a lineup, and `game` counts its games from the first deal."""
    return stem.with_name(f"{stem.name}-{game}.jsonl")


class GameTranscript:
    """One game's file. It follows the game, and so knows which decision it is asked about."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lines: dict[tuple[str, int], _Line] = {}
        self._rules = ""
        self._step, self._past = 0, hashlib.sha256()
        self.seat = 0
        """Who is being asked."""
        data = path.read_bytes() if path.exists() else b""
        *whole, torn = data.split(b"\n")
        self._whole_bytes = len(data) - len(torn) if torn else None
        for number, text in enumerate(whole, 1):
            self._note(parse_stored(f"{path}, line {number},", text, _Line, FORMAT, VERSION))

    def _note(self, line: _Line) -> None:
        self._rules = self._rules if line.rules is None else line.rules
        self._lines[line.past, line.attempt] = line.model_copy(update={"rules": self._rules})

    def _line(self, attempt: int) -> _Line | None:
        return self._lines.get((self._past.hexdigest()[:16], attempt))

    def follow(self, action: int) -> None:
        self._step += 1
        self._past.update(b"%d," % action)

    def recall(self, attempt: int) -> Reply | None:
        line = self._line(attempt)
        return None if line is None else Reply(line.reply, line.cut_off, Tokens(*line.tokens))

    def keep(self, attempt: int, rules: str, asked: str, reply: Reply, refusal: str | None) -> None:
        """A reply that is here already is written again only if the parser has changed its mind."""
        if (old := self._line(attempt)) is not None:
            if old.refusal == refusal:
                return
            rules, asked = old.rules or "", old.question
        line = _Line.model_construct(
            format=FORMAT,
            version=VERSION,
            step=self._step,
            past=self._past.hexdigest()[:16],
            attempt=attempt,
            seat=self.seat,
            rules=None if rules == self._rules else rules,
            question=asked,
            reply=reply.text,
            cut_off=reply.cut_off,
            refusal=refusal,
            tokens=list(reply.tokens),
        )
        try:
            self._append(f"{json.dumps(dict(line))}\n".encode())
        except OSError as error:
            raise TranscriptError(error.errno, error.strerror, str(self._path)) from None
        self._note(line)

    def _append(self, data: bytes) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        if self._whole_bytes is not None:  # a kill or a full disk has left half a line
            os.truncate(self._path, self._whole_bytes)
            self._whole_bytes = None
        with self._path.open("ab") as file:
            file.write(data)

    def exchanges(self, actions: Sequence[int]) -> list[Exchange]:
        """Those of the game that took this course."""
        found = []
        for step, action in enumerate(actions):
            attempt = 0
            while line := self._line(attempt):
                prompt = as_prompt(line.rules or "", line.question)
                found.append(Exchange(step, line.seat, prompt, line.reply, line.refusal))
                attempt = -1 if line.refusal is None else attempt + 1
            self.follow(action)
        return found
