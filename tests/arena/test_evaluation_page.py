import re
from pathlib import Path

from ludarium_training.arena import report

PAGE = (Path(__file__).parents[2] / "docs" / "evaluation.md").read_text(encoding="utf-8")


def test_the_pages_code_runs_and_it_names_every_key_and_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), names)
    result, arena = names["result"].as_dict(), names["arena"].as_dict()
    keys = {*result, *arena, *arena["setting"], *arena["agents"]["bot"], *arena["differences"][0], *report.FILES}
    assert [key for key in keys if f"`{key}`" not in PAGE] == []
