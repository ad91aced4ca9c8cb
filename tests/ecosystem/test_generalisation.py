"""The page on generalisation shows the stored results, and its gaps do not mistake an easy set for a seen one."""

import pytest
from benchmarks.generalisation import page, transfer

SKILL = {1: 0.30, 2: 0.34, 3: 0.31}
EASE = {"1": 0.10, "2": -0.05, "3": 0.02, "train": 0.03, "test": -0.01}


def test_the_page_is_current():
    for path, text in page.current().items():
        assert path.read_text(encoding="utf-8") == text, "run: python -m benchmarks.generalisation.page"


@pytest.mark.parametrize(("own_set", "own_sets", "breadth"), [(0, 0, 0), (0.06, 0.01, 0.04)])
def test_the_gaps_remove_how_easy_a_set_is_and_how_good_an_agent(own_set, own_sets, breadth):
    def result(sets, seed, board):
        bonus = own_set * (board == str(seed)) if sets == 1 else breadth + own_sets * (board == "train")
        share = SKILL[seed] + EASE[board] + bonus
        return {"win_share": share, "interval": (share - 0.01, share + 0.01)}

    data = {
        f"alea-4.{sets}.{seed}": {"on": {board: result(sets, seed, board) for board in EASE}}
        for sets in transfer.SETS
        for seed in transfer.SEEDS
    }
    columns = zip(*(page.contrasts(data, "alea-4", seed) for seed in transfer.SEEDS), strict=True)
    means = [sum(one["win_share"] for one in column) / len(column) for column in columns]
    assert means == pytest.approx([own_set, own_sets, breadth])


@pytest.mark.slow
@pytest.mark.parametrize(("sets", "boards"), [(1, {"1", "2", "3", "train", "test"}), (200, {"train", "test"})])
def test_a_run_is_trained_and_played_on_each_group_of_sets(tmp_path, sets, boards):
    result = transfer.measure(f"alea-4.{sets}.1", tmp_path, steps=100, games=8)
    assert {board: played["games"] for board, played in result["on"].items()} == dict.fromkeys(boards, 8)
