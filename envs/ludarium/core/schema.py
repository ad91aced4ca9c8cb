"""The parts of a components schema, on pydantic, with errors that say what is allowed."""

import re
import unicodedata
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, WrapValidator, model_validator

from ludarium.core.document import ComponentsError, parse, plain, read_text
from ludarium.core.wording import shown, unknown

FORMAT_VERSION = 1
MAX_NAME = 60

_WHOLE = re.compile(r"([+-]?[0-9]{1,18})(\.00?)?")  # not 1.000, which is a thousand in much of the world
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def whole(low: int, high: int) -> BeforeValidator:
    """For `Annotated[int, whole(1, 12)]`."""

    def check(value: Any) -> int:
        match = (
            _WHOLE.fullmatch(str(value).strip().replace("\u2212", "-"))
            if isinstance(value, int | float | str)
            else None
        )
        if not match or not low <= int(match[1]) <= high:
            raise ValueError(f"must be a whole number from {low} to {high}, not {shown(value)}")
        return int(match[1])

    return BeforeValidator(check)


def one_of(*choices: str) -> BeforeValidator:
    """For `Annotated[str, one_of("draw", "holder")]`. The word may be in any letter case."""

    def check(value: Any) -> str:
        word = unicodedata.normalize("NFKC", value).strip().casefold() if isinstance(value, str) else None
        matches = [value] if value in choices else [choice for choice in choices if choice.casefold() == word]
        if not matches:
            raise ValueError(unknown("word", value, choices))
        return str(matches[0])

    return BeforeValidator(check)


def listed(low: int, high: int, *, distinct: bool = False) -> WrapValidator:
    """For `Annotated[list[...], listed(0, 12)]`. A key with nothing after it is an empty list."""

    def check(value: Any, inner: Any) -> Any:
        value = [] if value is None else value
        if not isinstance(value, list) or not low <= len(value) <= high:
            raise ValueError(f"must be a list of {low} to {high} items, not {shown(value)}")
        items = inner(value)
        if distinct and len(set(items)) < len(items):
            repeated = next(item for item in items if items.count(item) > 1)
            raise ValueError(f"has {repeated} more than once; its items must be distinct")
        return items

    return WrapValidator(check)


def keyed(low: int, high: int, *, ordered: bool = False) -> WrapValidator:
    """For `Annotated[dict[..., ...], keyed(0, 12)]`. Keys are sorted, unless the file's order means something."""

    def check(value: Any, inner: Any) -> Any:
        value = {} if value is None else value
        if not isinstance(value, dict) or not low <= len(value) <= high:
            raise ValueError(f"must be a mapping of {low} to {high} keys, not {shown(value)}")
        mapping = inner(value)
        if len(mapping) < len(value):
            raise ValueError(f"one key is repeated in two spellings among {shown(list(value))}; it is allowed once")
        return mapping if ordered else dict(sorted(mapping.items()))

    return WrapValidator(check)


def _flag(value: Any) -> bool:
    if (word := str(value).strip().lower()) not in _TRUTH:
        raise ValueError(f"must be true or false, not {shown(value)}")
    return _TRUTH[word]


def _name(value: Any) -> str:
    name = " ".join(unicodedata.normalize("NFC", str(value)).split()) if isinstance(value, str | int) else ""
    if not 1 <= len(name) <= MAX_NAME or not name.isprintable():
        raise ValueError(f"must be a name of 1 to {MAX_NAME} printable characters, not {shown(value)}")
    return name


Flag = Annotated[bool, BeforeValidator(_flag)]
Name = Annotated[str, BeforeValidator(_name)]


class Section(BaseModel):
    """A mapping with fixed keys."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _has_its_keys(cls, value: Any) -> Any:
        value = {} if value is None else value
        if not isinstance(value, dict):
            raise ValueError(f"must be a mapping with the keys {', '.join(cls.model_fields)}, not {shown(value)}")
        for key in value:
            if key not in cls.model_fields:
                raise ValueError(unknown("key", key, cls.model_fields))
        required = [name for name, field in cls.model_fields.items() if field.is_required()]
        if missing := [name for name in required if name not in value]:
            raise ValueError(f"missing {', '.join(missing)}; the keys needed are {', '.join(required)}")
        return value


class Components(Section):
    """The top level of a components file."""

    version: Annotated[int, whole(1, FORMAT_VERSION)] = 1

    def check(self, num_players: int) -> None:
        """Raises `ComponentsError` unless every game for this many players can be played to its end."""


C = TypeVar("C", bound=Components)
Source = str | PathLike[str] | Mapping[str, Any]


def _validated(schema: type[C], data: Any) -> C:
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        key = ".".join(str(part) for part in first["loc"] if part != "[key]")
        problem = first["msg"].removeprefix("Value error, ")
        raise ComponentsError(
            key, f"the key {problem}" if "must" in problem and "[key]" in first["loc"] else problem
        ) from None


def _overridden(data: Mapping[Any, Any], changes: Mapping[Any, Any]) -> dict[Any, Any]:
    merged = dict(data)
    for key, value in changes.items():
        merged[key] = _overridden(data.get(key, {}), value) if isinstance(value, Mapping) else value
    return merged


def load(schema: type[C], source: Source, variant: Mapping[str, Any], num_players: int, label: str = "") -> C:
    """The checked components of one table, with a variant's changes on top. An error begins with any `label`."""
    if not isinstance(source, str | PathLike | Mapping):
        raise ValueError(f"{label or 'components'} must be the path of a YAML file or a dict, not {shown(source)}")
    try:
        document = source if isinstance(source, Mapping) else parse(read_text(Path(source).expanduser()))
        components = _validated(schema, plain(document))
        if variant:
            components = _validated(schema, _overridden(components.model_dump(), variant))
        components.check(num_players)
    except ValueError as error:
        where = label or "components" if isinstance(source, Mapping) else f"{label}: {source}" if label else source
        raise ValueError(f"{where}: {error}") from None
    return components
