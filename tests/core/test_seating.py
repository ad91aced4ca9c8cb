"""Asking several agents about one view."""

import numpy as np
import pytest

import ludarium
from ludarium.agents.seating import UNSEATED, AnswerError, decide


class Fixed:
    def __init__(self, answer):
        self.answer, self.asked = answer, []

    def act(self, view):
        self.asked.append(view.episode.tolist())
        return self.answer(view.action_mask)


@pytest.fixture
def view():
    batch = ludarium.batch("alea", 6, seed=0)
    batch.reset()
    return batch.view([5, 1, 2, 4])


def first(masks):
    return masks.argmax(axis=1)


def last(masks):
    return masks.cumsum(axis=1).argmax(axis=1)


def test_each_agent_is_asked_once_about_its_own_rows(view):
    agents = [Fixed(first), Fixed(None), Fixed(last)]
    actions = decide(view, agents, np.array([2, 0, UNSEATED, 2]))
    assert actions.tolist() == [last(view.action_mask)[0], first(view.action_mask)[1], 0, last(view.action_mask)[3]]
    assert [agent.asked for agent in agents] == [[view.episode[[1]].tolist()], [], [view.episode[[0, 3]].tolist()]]


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        (lambda masks: masks.argmin(axis=1), "chose an illegal action"),
        (lambda masks: first(masks) + 10**6, "chose an illegal action"),
        (lambda masks: first(masks) + 0.0, "returned float64"),
        (lambda masks: first(masks)[:1], "where 2 whole numbers were due"),
    ],
)
def test_a_wrong_answer_names_its_agent_and_keeps_the_seats_choices_apart(view, answer, problem):
    with pytest.raises(AnswerError, match=problem) as error:
        decide(view, [Fixed(first), Fixed(answer)], np.array([0, 1, 0, 1]))
    assert error.value.agent == 1
    assert ("the legal actions are" in error.value.refusal) == ("illegal" in problem)
    assert "legal actions" not in str(error.value)
