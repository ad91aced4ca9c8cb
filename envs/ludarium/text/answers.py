"""The move that a reply names. Wrappings are taken off, and nothing is guessed."""

import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache

from ludarium.core.wording import shown

Parser = Callable[[str, list[str]], str | None]
"""Given a reply and the names of the legal moves, one of those names, or `None` if the reply is illegal."""

_THOUGHTS = (
    "think",
    "thinking",
    "thought",
    "reason",
    "reasoning",
    "reflection",
    "analysis",
    "scratchpad",
    "seed:think",
)
_REASONING = {
    **{f"<{tag}>": f"</{tag}>" for tag in _THOUGHTS},
    "[think]": "[/think]",
    "◁think▷": "◁/think▷",
    "<|begin_of_thought|>": "<|end_of_thought|>",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis": "<|channel|>final<|message|>",
}
"""What opens a model's reasoning, and what closes it."""
_TAGS = ("answer", "final_answer", "final", "move", "action", "solution", "output", "response")
_ANSWERS = {
    **{f"<{tag}>": f"</{tag}>" for tag in _TAGS},
    "[answer]": "[/answer]",
    "<|begin_of_box|>": "<|end_of_box|>",
}
"""Likewise for its answer."""
_KEYS = ("move", "action", "answer", "final_answer")
"""In a JSON object."""


def _any_of(*texts: str) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, texts)), re.IGNORECASE | re.ASCII)


_THOUGHT = _any_of(*_REASONING, *_REASONING.values())
_ANSWER = _any_of(*_ANSWERS, "\\boxed{", "\\boxed {", "\\fbox{")
_MARKUP = re.compile(r"<[|\uff5c][\w\u2581]+[|\uff5c]>|</s>|<end_of_turn>|<eos>|</?(?:b|i|em|strong|code)>")
"""Special tokens, and HTML's emphasis."""
_FENCE = re.compile(r"^[ \t]*(?:```\w*|-{3,}|\\\[|\\\]|\$\$)[ \t\r]*$", re.MULTILINE)
_LATEX = re.compile(r"\\(?:text|math)[a-z]*\{([^{}]*)\}|\\[ ,;!]|(?<=[\w}])~(?=\w)")
_DECORATION = frozenset("`*_\"'.!\\$\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb\u3002\u200b\ufeff")
_BRACKETS = ("[]", "()", "{}", "<>", "\u300c\u300d", "\u3010\u3011")
_BULLET = re.compile(r"[-#>\u2022\u2192]+|=>")
_LEAD_IN = re.compile(
    r"(?:(?:so|thus|therefore|hence),?|(?:basedon|given)[^,]*,)?"
    r"(?:(?:my|the)?(?:final|best|chosen|selected)?(?:move|answer|action|choice|decision)(?:is:?|[-:=])"
    r"|i(?:will|ll)?(?:choose|play|pick|select):?)"
)
"""What may announce a move, in bare text."""
_HEDGE = re.compile(r"(?:\b(?:or|not|never|avoid)|n['\u2019]t)(?: (?:play|choose|pick))?[ $*]*\Z", re.IGNORECASE)
"""Just before a marked answer."""
_SECOND_THOUGHTS = re.compile(r"\b(?:wait|actually|instead)\b", re.IGNORECASE)
"""After one."""
_LONGEST_ANSWER = 1000


class _Unreadable(Exception):
    """Says why."""


def _bare(text: str) -> str:
    """Without case, spacing, quotes, and the emphasis of Markdown and LaTeX. Two numbers never run into one."""
    text = unicodedata.normalize("NFKC", _LATEX.sub(r" \1 ", text)).casefold()
    text = re.sub("[\u2010-\u2014\u2212]", "-", text)
    text = "".join(" " if letter in _DECORATION else letter for letter in text)
    is_spaced_out = not re.search(r"[^\W\d]{2}", text)
    return "".join((text if is_spaced_out else re.sub(r"(?<=\d)\s+(?=\d)", ",", text)).split())


_bare_name = lru_cache(maxsize=2**14)(_bare)


def _without_reasoning(text: str) -> str:
    """A closing tag alone ends reasoning too, as a chat template may have put the opening one into the prompt."""
    kept: list[str] = []
    start, closer = 0, None
    for tag in _THOUGHT.finditer(text):
        word = tag[0].lower()
        if closer is None and word in _REASONING:
            kept.append(text[start : tag.start()])
            closer = _REASONING[word]
        elif closer in (None, word):
            kept, start, closer = kept if closer else [], tag.end(), None
    if closer:
        raise _Unreadable("its reasoning is cut off")
    return "\n".join([*kept, text[start:]])


def _marked(text: str) -> tuple[list[str], str]:
    """What stands in answer tags and boxes, and the text after the last of them."""
    found, end = [], 0
    while mark := _ANSWER.search(text, end):
        if _HEDGE.search(text[max(end, mark.start() - 40) : mark.start()]):
            raise _Unreadable("its answer is in doubt")
        closer, depth = _ANSWERS.get(mark[0].lower()), 1
        for stop in (_any_of(closer) if closer else _any_of("{", "}")).finditer(text, mark.end()):
            depth += 1 if stop[0] == "{" else -1
            if not depth:
                break
        else:
            raise _Unreadable("its answer is cut off")
        found.append(text[mark.end() : stop.start()])
        end = stop.end()
    return found, text[end:]


def _in_json(text: str) -> list[str]:
    """The answers in an object that ends the text."""
    start = re.search(r'\{\s*"', text)
    try:
        pairs = json.loads(text[start.start() :], object_pairs_hook=list) if start else []
    except (ValueError, RecursionError):
        return []
    return [str(value) for key, value in pairs if key.lower() in _KEYS]


class _Reader:
    def __init__(self, moves: Sequence[str]) -> None:
        self._moves = {move: _bare_name(move) for move in moves}

    def whole(self, text: str) -> str | None:
        """The move that this text is, but for its dress."""
        if text.strip() in self._moves:
            return text.strip()
        said = _bare(text) if len(text) <= _LONGEST_ANSWER else ""
        while said:
            if found := [move for move, bare in self._moves.items() if bare == said]:
                return found[0] if len(found) == 1 else None
            if dress := _LEAD_IN.match(said) or _BULLET.match(said):
                said = said[dress.end() :]
            else:
                said = said[1:-1] if said[0] + said[-1] in _BRACKETS else ""
        return None

    def mentioned(self, text: str) -> set[str]:
        """The moves that stand anywhere in a text."""
        names = {move.casefold(): move for move in sorted(self._moves, key=len, reverse=True)}
        pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)"
        return {names[name] for name in re.findall(pattern, text.casefold())}

    def ending(self, text: str) -> str | None:
        """The move on the last line, or in a last sentence that announces it, unless another comes just before."""
        lines = [line for line in text.splitlines() if _bare(line) not in ("", "or", "and", "then")][-2:]
        if lines and not self.whole(lines[-1]):
            lines = re.split(r"[.!?]\s+(?=\S)", lines[-1])[-2:]
            if not _LEAD_IN.match(_bare(lines[-1])):
                return None
        if not lines or not (move := self.whole(lines[-1])):
            return None
        ends_a_list = [bool(re.match(r"\s*[-*\u2022]\s", line)) for line in lines] == [True, False]
        if self.whole(lines[0]) not in (None, move) and not ends_a_list:
            raise _Unreadable("it names two moves")
        return move

    def answer(self, text: str, depth: int = 0) -> str | None:
        """Marked answers must agree with each other, and with whatever follows them."""
        marks, rest = _marked(text) if depth < 3 else ([], text)
        rest = _FENCE.sub("", _MARKUP.sub("", rest))
        if not marks and (marks := _in_json(rest)):
            rest = ""
        if not marks:
            return self.whole(rest) or self.ending(rest)
        if _SECOND_THOUGHTS.search(rest):
            raise _Unreadable("its answer is in doubt")
        named = {self.answer(mark, depth + 1) for mark in marks}
        if None not in named and len(named | self.mentioned(rest)) > 1:
            raise _Unreadable("it names two moves")
        return None if None in named else named.pop()


def move_in(reply: object, moves: Sequence[str], parse: Parser | None = None, *, cut_off: bool = False) -> str:
    """The one of `moves` that a reply names. Otherwise the `ValueError` is fit to be sent back to the model."""
    said, move, reason = reply, None, ""
    try:
        if cut_off:
            raise _Unreadable("it is cut off")
        if isinstance(reply, str) and parse is not None:
            move = parse(reply, list(moves))
        elif isinstance(reply, str):
            said = answer = _without_reasoning(reply).strip()
            move = _Reader(moves).answer(answer)
    except _Unreadable as error:
        reason = f"{error}, so "
    if move is None or move not in moves:
        raise ValueError(f"{reason}{shown(said)} is no legal move; the legal moves are: {', '.join(moves)}")
    return move


def checked_parser(parse: Parser | None) -> Parser | None:
    if parse is not None and not callable(parse):
        raise ValueError(f"parse must be a function of a reply and the legal moves, not {shown(parse)}")
    return parse
