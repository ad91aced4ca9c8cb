"""A bound on the work of looking ahead, which on a map full of stars and treasures would take minutes.

Each action of a decision adds an equal share to the work that is allowed. If that runs out, the decision starts again
and looks one move less far ahead, so that all its actions are judged alike. The count depends on no secret.
"""

from ludarium.authoring import Record, kernel, scratch

MAX_WORK = 50_000_000
"""For one decision at one depth. The unit is one treasure or soldier, weighed for one seat in one line of play."""


class Effort(Record):
    depth: int  # how many moves to look ahead
    share: int  # of one action
    allowed: int
    work: int  # done so far, at all depths


new_effort = scratch(Effort)


@kernel
def allow(effort: Effort, depth: int, limit: int, actions: int) -> None:
    effort.depth = depth
    effort.share = effort.allowed = limit // actions


@kernel
def exhausted(effort: Effort) -> bool:
    """Whether to give up at this depth. At depth 0 there is little to do, and it is always done."""
    return effort.work > effort.allowed and effort.depth > 0


@kernel
def next_index(effort: Effort, index: int) -> int:
    """Which action to judge after this one: the next or, with the effort exhausted, the first at a lower depth."""
    if exhausted(effort):
        effort.depth -= 1
        effort.allowed = effort.work + effort.share
        return 0
    effort.allowed += effort.share
    return index + 1
