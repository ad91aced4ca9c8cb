"""The check of every stored file: its format, its version, and its keys and their types."""

import json
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from ludarium.core.wording import shown

MAX_BYTES = 1_000_000

Model = TypeVar("Model", bound=BaseModel)


def check_version(file: object, version: object, newest: int) -> None:
    """A reader takes every version from 1 up to its own. `true` and `1.0` equal 1 in Python, but are no versions."""
    if type(version) is not int or version < 1:
        raise ValueError(f"{file} is damaged: version: must be a whole number of 1 or more, not {shown(version)}")
    if version > newest:
        raise ValueError(f"{file} has format version {shown(version)}, and this release reads up to {newest}")


def first_problem(error: ValidationError) -> str:
    """As "KEY: what is wrong with it"."""
    first = error.errors(include_url=False)[0]
    problem = first["msg"].removeprefix("Value error, ").replace("Input should", "must")
    if first["type"] == "missing":
        problem = "is missing"
    elif first["type"] == "model_type":
        problem = f"must be a mapping of keys, not {shown(first['input'])}"
    elif not isinstance(first["input"], dict):
        problem += f", not {shown(first['input'])}"
    key = ".".join(str(part)[:60] for part in first["loc"])
    return f"{key}: {problem}" if key else problem


def checked(file: object, data: Any, model: type[Model]) -> Model:
    """Values from a file, which are not converted: "3" is no number. So a model has lists, and keys that are text."""
    try:
        return model.model_validate(data, strict=True)
    except ValidationError as error:
        raise ValueError(f"{file} is damaged: {first_problem(error)}") from None


def parse_stored(
    file: object, data: bytes, model: type[Model], kind: str | None, newest: int, *, version_optional: bool = False
) -> Model:
    """`kind` is the value of `format`, or None where there is no such key. The model is given those two keys too."""
    try:
        found = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{file} is damaged or cut off: {error}") from None
    if not isinstance(found, dict):
        raise ValueError(f"{file} is damaged: it must hold a mapping of keys, not {shown(found)}")
    if kind is not None and found.get("format") != kind:
        raise ValueError(f"{file} is not a {kind} file: its format is {shown(found.get('format'))}")
    check_version(file, found.get("version", 1 if version_optional else None), newest)
    return checked(file, found, model)


def read_stored(
    path: Path,
    model: type[Model],
    kind: str | None,
    newest: int,
    *,
    version_optional: bool = False,
    max_bytes: int = MAX_BYTES,
) -> Model:
    """One of our JSON files. Whatever is wrong with it is a `ValueError` that names the file and, if any, the key."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}") from None
    if len(data) > max_bytes:
        raise ValueError(f"{path} is too large; at most {max_bytes:,} bytes are allowed")
    return parse_stored(path, data, model, kind, newest, version_optional=version_optional)
