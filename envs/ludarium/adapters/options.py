"""An env's options are fixed when it is made. One that is given later is not passed over in silence."""

import warnings
from collections.abc import Collection, Mapping
from typing import Any

from ludarium.core.engine import OPTIONS
from ludarium.core.wording import shown

OPTIONS_OF_AEC = (*OPTIONS, "render_mode", "action_features", "context", "events", "max_cycles")
OPTIONS_OF_ONE_SEAT = (
    *OPTIONS, "render_mode", "action_features", "context", "events",
    "opponents", "seat", "on_illegal", "replays", "max_episode_steps",
)  # fmt: skip


def warn_of_unused(options: Mapping[str, Any] | None, maker: str, fixed: Collection[str], *used: str) -> None:
    """For the `options` of a reset, which other libraries fill too, so that they cannot be refused."""
    for key in options or ():
        if key not in used:
            home = f"pass it where the env is made, as in {maker}(..., {key}=...)"
            advice = home if key in fixed else "write reset(seed=...)" if key == "seed" else "it has no such option"
            warnings.warn(f"reset() does not use the option {shown(key)}: {advice}", stacklevel=3)
