"""Playing in a terminal."""

import shutil
import textwrap

from ludarium.render.pictures import scene_of
from ludarium.text.prompts import move_named
from ludarium.text.rulebook import rules_text
from ludarium.web.advice import Adviser
from ludarium.web.sitting import Sitting

HELP = "Type a move's name. Also: rules, advice, advice MOVE, board, quit."


def _say(text: str, indent: str = "") -> None:
    """Wraps the text, but not at a no-break space, which is printed as a plain one."""
    width = shutil.get_terminal_size().columns - 1
    lines = textwrap.fill(text, width, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False)
    print(lines.replace("\xa0", " "))


def _show(sitting: Sitting) -> None:
    state = sitting.state
    print(f"\n{state.describe(sitting.seat)}\n\nYour moves:")
    names = list(map(state.action_name, state.legal_actions()))
    for word in dict.fromkeys(name.split()[0] for name in names):
        _say(", ".join(name.replace(" ", "\xa0") for name in names if name.split()[0] == word), "  ")
    for note in dict.fromkeys(
        note for key, note in scene_of(state, sitting.seat).notes.items() if isinstance(key, int)
    ):
        _say(note)


def _advise(sitting: Sitting, adviser: Adviser, also: list[int]) -> None:
    moves = adviser.consider(sitting.state, also)
    best, why = adviser.recommend(moves)
    _say(f"Recommended: {best.name}. {why}")
    for move in moves:
        low, high = move.interval
        print(f"  {move.name:<28}plays {move.chance:<6.0%}wins {move.win_share:.0%} ({low:.0%} to {high:.0%})")
    _say(adviser.method)


def _named(sitting: Sitting, words: str) -> list[int]:
    """The move with this name or, after saying why, none."""
    try:
        return [move_named(sitting.state, words)]
    except ValueError as error:
        _say(str(error))
        return []


def _decide(sitting: Sitting, adviser: Adviser) -> bool:
    """Whether the person made a move, and did not leave."""
    _show(sitting)
    while True:
        try:
            line = input("> ").removeprefix("\ufeff")  # PowerShell starts a pipe with a byte-order mark
        except EOFError:
            return False
        match line.lower().split():
            case ["quit" | "exit"]:
                return False
            case ["rules"]:
                print(rules_text(sitting.state))
            case ["advice"]:
                _advise(sitting, adviser, [])
            case ["advice", *words]:
                if also := _named(sitting, " ".join(words)):
                    _advise(sitting, adviser, also)
            case ["board"]:
                _show(sitting)
            case [] | ["help" | "?"]:
                print(HELP)
            case _:
                if named := _named(sitting, line):
                    sitting.play(*named)
                    return True


def play(sitting: Sitting, adviser: Adviser) -> None:
    """One game, to its end or until the person leaves."""
    state, told = sitting.state, 0
    print(f"You are player {sitting.seat}, against {sitting.label}. {HELP}\n")
    while True:
        for _ in sitting.others():
            pass
        events = state.events(sitting.seat)
        for event in events[told:]:
            print(event.text)
        told = len(events)
        if state.is_over:
            break
        if not _decide(sitting, adviser):
            return
    scene = scene_of(state, sitting.seat)
    print(f"\n{scene.status} {scene.reason}\n{scene.unit}:")
    for seat, score in enumerate(state.scores):
        parts = ", ".join(f"{name.replace('_', ' ')} {points}" for name, points in state.breakdown(seat).items())
        print(f"  Player {seat}{' (you)' * (seat == sitting.seat)}: {score} ({parts})")
