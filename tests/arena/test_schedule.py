from collections import Counter

import numpy as np
import pytest

from ludarium_training.arena.play import schedule
from ludarium_training.arena.play.tally import MOST_GROUPS, Tally, group_sizes


@pytest.mark.parametrize("lineup", ["ab", "abb", "aabb", "aabc", "abcd", "aabbc", "abcdef"])
def test_within_a_deal_each_seat_goes_round_the_table(lineup):
    sitting = schedule.seatings(tuple(lineup), range(3, 40))
    pattern = [schedule.members(tuple(lineup)).index(key) for key in lineup]
    assert (np.sort(sitting, axis=1) == np.array(pattern)[:, None]).all()
    assert (np.sort(sitting, axis=2) == pattern).all()


def test_over_the_deals_everyone_follows_everyone_equally_often():
    games = schedule.seatings(tuple("abcd"), range(6)).reshape(-1, 4)
    assert len({tuple(game) for game in games}) == 24


@pytest.mark.parametrize("deals", [1, 16, 17, 500, 5000])
@pytest.mark.parametrize("small_first", [False, True])
def test_chunks_hold_each_deal_once_and_more_deals_change_only_the_last(deals, small_first):
    chunks = list(schedule.chunks(deals, small_first=small_first))
    assert [deal for chunk in chunks for deal in chunk] == list(range(deals))
    assert chunks[:-1] == list(schedule.chunks(10_000, small_first=small_first))[: len(chunks) - 1]


def test_two_seeds_share_no_deals():
    assert len({*schedule.deal_seeds(0, range(5000)), *schedule.deal_seeds(1, range(5000))}) == 10_000


def test_all_lineups_of_a_few_agents():
    assert schedule.all_lineups("ab", 2, 20, 0) == [("a", "b")]
    assert schedule.all_lineups("ba", 4, 20, 0) == [tuple("aaab"), tuple("abbb"), tuple("aabb")]
    shapes = Counter(tuple(sorted(Counter(lineup).values())) for lineup in schedule.all_lineups("abcd", 4, 20, 0))
    assert shapes == {(1, 3): 12, (2, 2): 6, (1, 1, 2): 12, (1, 1, 1, 1): 1}


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_a_further_agent_brings_in_only_its_own_lineups(players):
    keys = list("gcaefbdh")
    for count in range(2, len(keys)):
        before, after = (set(schedule.all_lineups(keys[:n], players, 7, 3)) for n in (count, count + 1))
        assert after - before and all(keys[count] in lineup for lineup in after - before)


def test_three_level_players_have_each_won_a_third():
    tally = Tally(tuple("abb"), 1)
    tally.add(range(1), np.ones((3, 3), bool), np.full((3, 3), 7))
    assert tally.wins("a").tolist() == [[1 / 3] * 3]
    assert tally.endings.tolist() == [[0, 3, 0], [0, 6, 0]]
    assert tally.scored.tolist() == [[21, 42]]


@pytest.mark.parametrize("deals", [1, MOST_GROUPS, MOST_GROUPS + 1, 10 * MOST_GROUPS - 3])
def test_a_tally_stops_growing(deals):
    assert group_sizes(deals).tolist() == np.bincount(np.arange(deals) % MOST_GROUPS).tolist()
    assert len(Tally(tuple("ab"), deals).won) <= MOST_GROUPS
