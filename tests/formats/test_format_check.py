"""The one check that every stored file passes."""

import pytest
from pydantic import BaseModel

from ludarium.core.formats import read_stored


class Inner(BaseModel):
    sizes: list[int]


class Stored(BaseModel):
    inner: Inner
    rate: float = 1.0


def read(tmp_path, text, kind=None, encoding="utf-8", **options):
    (tmp_path / "a.json").write_text(text, encoding=encoding)
    return read_stored(tmp_path / "a.json", Stored, kind, 2, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_sound_file_is_read(tmp_path, encoding):
    text = '{"format": "f", "version": 2, "inner": {"sizes": [3]}, "rate": 2}'
    assert read(tmp_path, text, "f", encoding) == Stored(inner=Inner(sizes=[3]), rate=2.0)


def test_a_version_may_be_optional(tmp_path):
    assert read(tmp_path, '{"inner": {"sizes": []}}', version_optional=True).rate == 1


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ('{"version": 1', {}, "damaged or cut off"),
        ("[]", {}, "must hold a mapping"),
        ("{}" + " " * 9, {"max_bytes": 10}, "too large; at most 10 bytes"),
        ('{"format": "g", "version": 1}', {"kind": "f"}, "not a f file: its format is 'g'"),
        ('{"version": 3}', {}, "version 3, and this release reads up to 2"),
        ("{}", {}, "version: must be a whole number"),
        ('{"version": true}', {}, "version: must be a whole number"),
        ('{"version": 1.0}', {"version_optional": True}, "version: must be a whole number"),
        ('{"version": 1, "inner": {}}', {}, "inner.sizes: is missing"),
        ('{"version": 1, "inner": 4}', {}, "inner: must be a mapping of keys, not 4"),
        ('{"version": 1, "inner": {"sizes": ["3"]}}', {}, "inner.sizes.0: must be a valid integer, not '3'"),
        ('{"version": 1, "inner": {"sizes": []}, "rate": true}', {}, "rate: must be a valid number"),
    ],
)
def test_a_fault_names_the_file_and_the_key(tmp_path, text, options, message):
    with pytest.raises(ValueError, match=f"a.json .*{message}"):
        read(tmp_path, text, **options)
