"""Reads the YAML files that people edit, within limits of size and nesting.

Every scalar is read as text, and the schema decides what it means. So `"8"` is 8, an army may be called `no`, and
YAML 1.1 never gets to read `010` as eight.
"""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from ludarium.core.wording import shown

MAX_BYTES = 262_144
MAX_DEPTH = 12
MAX_VALUES = 20_000

_PLAIN_TAGS = {None, "!"} | {f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "seq", "map")}
_HINTS = {"\t": "; use spaces, not tabs", "`": "; remove the code fence"}
_TOO_DEEP = f"nested too deeply; at most {MAX_DEPTH} levels are allowed, aliases included"
_TOO_MANY = f"too many values; at most {MAX_VALUES:,} are allowed, aliases included"


class ComponentsError(ValueError):
    """What is wrong with one key. The loader adds the file's name."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"{key}: {problem}" if key else problem)


def read_text(path: Path) -> str:
    """A file in UTF-8, UTF-16 or UTF-32, with or without a byte-order mark, with any line endings."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ValueError(f"cannot be read: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise ValueError(f"the file is too large; at most {MAX_BYTES:,} bytes are allowed")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is in an unknown encoding; save the file as UTF-8") from None
    text = re.sub("\r\n?", "\n", text).replace("\u00a0", " ").replace("\ufeff", "")
    return unicodedata.normalize("NFC", _without_tabs(text))


def _without_tabs(text: str) -> str:
    """PyYAML refuses tabs that YAML allows. Only those that indent a block stay, as their width is anyone's guess."""
    is_json = text.lstrip().startswith("{")
    lines = []
    for line in text.split("\n"):
        rest = line.lstrip(" \t")
        indent = 0 if is_json or rest[:1] in ("", "#") else len(line) - len(rest)
        lines.append(line[:indent] + line[indent:].replace("\t", " "))
    return "\n".join(lines)


def _dotted(path: tuple[object, ...]) -> str:
    return ".".join(map(str, path))


def _build(event: yaml.Event, events: Iterator[yaml.Event], anchors: dict[str, Any], path: tuple[object, ...]) -> Any:
    """The value that begins with `event`. An alias shares its anchor's object, so nothing grows here."""
    assert isinstance(event, yaml.NodeEvent)
    if isinstance(event, yaml.AliasEvent):
        if event.anchor not in anchors:
            raise ComponentsError(_dotted(path), f"the alias *{event.anchor} must follow a finished anchor")
        return anchors[event.anchor]
    if len(path) > MAX_DEPTH:
        raise ComponentsError(_dotted(path), _TOO_DEEP)
    if (tag := getattr(event, "tag", None)) not in _PLAIN_TAGS:
        raise ComponentsError(_dotted(path), f"the tag {tag} is not allowed; write plain numbers, words and lists")
    value: Any
    if isinstance(event, yaml.ScalarEvent):
        value = None if event.style is None and event.value in ("", "~", "null") else event.value
    elif isinstance(event, yaml.SequenceStartEvent):
        value = []
        while not isinstance(item := next(events), yaml.SequenceEndEvent):
            if len(value) == MAX_VALUES:  # `plain` counts them all, but only once all are parsed
                raise ComponentsError(_dotted(path), _TOO_MANY)
            value.append(_build(item, events, anchors, (*path, len(value))))
    else:
        value = _build_mapping(events, anchors, path)
    if event.anchor:
        anchors[event.anchor] = value
    return value


def _build_mapping(events: Iterator[yaml.Event], anchors: dict[str, Any], path: tuple[object, ...]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    while not isinstance(event := next(events), yaml.MappingEndEvent):
        line = event.start_mark.line + 1 if event.start_mark else 0
        if not isinstance(event, yaml.ScalarEvent):
            raise ComponentsError(_dotted(path), f"the key on line {line} must be a word or a number")
        if event.value in mapping:
            raise ComponentsError(_dotted((*path, event.value)), f"repeated on line {line}; a key is allowed once")
        mapping[event.value] = _build(next(events), events, anchors, (*path, event.value))
    merged = mapping.pop("<<", [])
    for parent in merged if isinstance(merged, list) else [merged]:
        if not isinstance(parent, dict) or len(mapping) + len(parent) > 1000:
            raise ComponentsError(_dotted((*path, "<<")), "only mappings, of up to 1,000 keys in all, can be merged")
        mapping = {**parent, **mapping}
    return mapping


def _with_whole_characters(event: yaml.Event) -> yaml.Event:
    """JSON escapes an emoji as a surrogate pair, which PyYAML leaves in halves."""
    if isinstance(event, yaml.ScalarEvent):
        event.value = event.value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    return event


def parse(text: str) -> Any:
    """The one document in a YAML text."""
    documents: list[Any] = []
    try:
        events = map(_with_whole_characters, yaml.parse(text, Loader=yaml.SafeLoader))
        documents.extend(_build(event, events, {}, ()) for event in events if isinstance(event, yaml.NodeEvent))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        hint = "".join(hint for character, hint in _HINTS.items() if repr(character) in str(error.problem))
        raise ValueError(f"line {line} is not valid YAML: {error.problem}{hint}") from None
    except yaml.YAMLError as error:
        raise ValueError(f"not valid YAML: {str(error).splitlines()[0]}") from None
    documents = [document for document in documents if document is not None]
    if len(documents) != 1:
        raise ValueError(f"the file holds {len(documents)} YAML documents; exactly one is needed")
    return documents[0]


def plain(document: Any) -> Any:
    """A copy made of dicts and lists, with aliases expanded, refused as soon as it passes a limit."""
    budget = MAX_VALUES

    def visit(value: Any, path: tuple[object, ...]) -> Any:
        nonlocal budget
        budget -= 1
        if len(path) > MAX_DEPTH:
            raise ComponentsError(_dotted(path), _TOO_DEEP)
        if budget < 0:
            raise ComponentsError(_dotted(path), _TOO_MANY)
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if isinstance(value, Mapping):
            for key in value:
                if not isinstance(key, str | int | np.integer):
                    raise ComponentsError(_dotted(path), f"a key must be a word or a whole number, not {shown(key)}")
            return {visit(key, path): visit(item, (*path, key)) for key, item in value.items()}
        if isinstance(value, list | tuple | range):
            return [visit(item, (*path, index)) for index, item in enumerate(value)]
        return value

    return visit(document, ())
