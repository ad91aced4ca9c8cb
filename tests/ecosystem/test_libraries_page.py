import re

import pytest

from ecosystem.python_environments import ROOT

PAGE = (ROOT / "docs" / "libraries.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("index", range(len(BLOCKS)))
@pytest.mark.filterwarnings("error:An illegal action")
def test_each_block_of_code_runs_by_itself(index):
    exec(BLOCKS[index], {})


def test_the_page_names_every_example_of_a_library():
    assert BLOCKS
    assert [path.name for path in (ROOT / "examples").glob("*_ppo.py") if path.name not in PAGE] == []
