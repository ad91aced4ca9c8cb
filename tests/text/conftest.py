import pytest

from ludarium.text import calls
from text import stand_ins


@pytest.fixture(autouse=True)
def model(monkeypatch):
    """What `stand_ins.ask` and `stand_ins.ask_async` do. Waits between retries are short."""
    monkeypatch.setattr(calls, "FIRST_WAIT", 0.0001)
    monkeypatch.setattr(stand_ins, "model", stand_ins.Model())
    return stand_ins.model
