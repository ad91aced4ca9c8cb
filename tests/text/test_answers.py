"""Which replies name a move."""

import pytest

from ludarium.text.answers import move_in

MOVES = ["forum 1", "forum 2", "forum 1+4", "senate 1-2", "card mandate_men", "march 1", "march 12", "pass", "end"]


@pytest.mark.parametrize(
    "form",
    [
        "<think>forum 2?</think>{}",
        "<THINK>\n\\boxed{{forum 2}}\n</THINK>\n\n{}\n",
        "It may be forum 2.\nforum 2\n</think>\n{}",
        "<reasoning>forum 2</reasoning><answer>{}</answer>",
        "<think>a <answer> tag is due</think><answer>\n{}\n</answer>",
        "{}<think>forum 2</think>",
        "[THINK]forum 2[/THINK]{}",
        "<|channel|>analysis<|message|>forum 2<|end|><|start|>assistant<|channel|>final<|message|>{}<|return|>",
        "\\boxed{{{}}}",
        "Since forum 2 is bad, I get $\\boxed{{\\text{{{}}}}}$.",
        "\\[\n\\boxed{{[{}]}}\n\\]",
        "The final answer is $\\boxed{{{}}}$. I hope that it is correct.",
        "<answer>\\boxed{{{}}}</answer>",
        "<move>{0}</move> So: <move>{0}</move>",
        "<|begin_of_box|>{}<|end_of_box|>",
        "[{}]",
        "[[{}]]",
        "({})",
        "I choose [{}].",
        "_{}_",
        "__{}__",
        "\u2018{}\u2019",
        "\u00ab {} \u00bb",
        "\u300c{}\u300d\u3002",
        "**{}**",
        "`{}`.",
        "${}$",
        "#### {}",
        "Move: {}",
        "**Final Answer:** {}",
        "Final answer:\n\n{}",
        "My final answer: '{}'",
        "forum 2 is risky. Therefore, the answer is **{}**.",
        "Hm.\n\n- {}\n```\n",
        "```text\n{}\n```",
        "Options:\n- forum 2\n- pass\n\n{}",
        "forum 2\nNo, wait.\n{}",
        '{{"move": "{}"}}',
        'Here:\n```json\n{{\n  "reason": "forum 2 is worse",\n  "action": "{}"\n}}\n```',
        "{}<|im_end|>",
        "{}</s>",
        "<b>{}</b>\n\n---",
        "=> {}",
        "Selected move = {}",
        "Based on this, I choose [{}].",
        'Here it is: {{"move": "{}"}}',
    ],
)
def test_the_usual_forms_of_answer(form):
    for move in ("forum 1", "forum 1+4", "card mandate_men", "march 12"):
        assert move_in(form.format(move), MOVES) == move


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("\\boxed{\\text{card mandate\\_men}}", "card mandate_men"),
        ("Card Mandate men", "card mandate_men"),
        ("$\\text{forum}~1$", "forum 1"),
        ("\\boxed{\\mathrm{forum}\\ 1 + 4}", "forum 1+4"),
        ("senate 1\u20112", "senate 1-2"),
        ("\\boxed{forum 1+4}, and forum 1+4 it is", "forum 1+4"),
    ],
)
def test_other_spellings(reply, move):
    assert move_in(reply, MOVES) == move


@pytest.mark.parametrize(
    "reply",
    [
        "forum 1 or forum 2",
        "forum 1, forum 2",
        "forum 1\nforum 2",
        "forum 1\n\nor\n\nforum 2",
        "- forum 1\n- forum 2",
        "Answer: forum 1\nAnswer: forum 2",
        "Answer: forum 1. Answer: forum 2",
        "[forum 1] [forum 2]",
        "\\boxed{forum 1} \\boxed{forum 2}",
        "\\boxed{forum 1} or forum 2",
        "forum 2 or \\boxed{forum 1}",
        "\\boxed{forum 1 or forum 2}",
        "\\boxed{forum 9}\nforum 1",
        "<answer>forum 1</answer>\nforum 2",
        "<answer>forum 1\nforum 2</answer>",
        '{"move": "forum 1", "move": "forum 2"}',
        '{"move": "forum 1"}\n{"move": "forum 2"}',
        '{"move": ["forum 1", "forum 2"]}',
        "<think>forum 1</think>",
        "<think>\\boxed{forum 1}</think> I cannot say.",
        "<think>\nforum 1",
        "<think>\\boxed{forum 1}",
        "<think><reflection>no</reflection>\nforum 1",
        "<think>a</think>forum 1<think>or",
        "forum 1</think>",
        "\\boxed{march 1",
        "\\boxed{\\text{march 1}",
        "<answer>\nmarch 1",
        "[march 1",
        '{"move": "march 1',
        "march 1 2",
        "march 1.2",
        "march 2",
        "forum 1?",
        "~~forum 1~~",
        "not forum 1",
        "I will not play [forum 1]",
        "I will not play \\boxed{forum 1}",
        "If they pass, I play forum 1",
        "forum 1\nNo, wait.",
        "\\boxed{forum 1}\nNo, wait.",
        "That is the end",
        "",
    ],
)
def test_nothing_is_guessed(reply):
    with pytest.raises(ValueError, match="is no legal move; the legal moves are: forum 1, forum 2"):
        move_in(reply, MOVES)


def test_a_reply_that_the_server_cut_off_is_illegal_for_any_parser():
    with pytest.raises(ValueError, match="it is cut off"):
        move_in("march 1", MOVES, lambda reply, _moves: reply, cut_off=True)


def test_a_users_parser_must_name_a_legal_move():
    assert move_in("0", MOVES, lambda reply, moves: moves[int(reply)]) == "forum 1"
    for parse in (lambda *_: None, lambda *_: "forum 9"):
        with pytest.raises(ValueError, match="no legal move"):
            move_in("forum 1", MOVES, parse)


@pytest.mark.parametrize("stutter", ["<think>", "\\boxed{", "<answer>a</answer>", "[", "\n{", "forum 1 ", "\n", " "])
def test_a_model_that_repeats_itself_is_read_to_the_end(stutter):
    with pytest.raises(ValueError, match="no legal move"):
        move_in(f"a{stutter * 10_000}z", MOVES)
