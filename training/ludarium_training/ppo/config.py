"""The typed schema of a training config. `configs/` holds the values, and says what each one does."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

import ludarium
from ludarium.core.wording import shown, unknown


def _whole(value: Any) -> Any:
    """`2e6` arrives as a float, or as text."""
    if isinstance(value, bool):
        raise ValueError("must be a whole number")
    try:
        return float(value) if isinstance(value, str) and "e" in value.lower() else value
    except ValueError:
        return value


def _pair(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else (value, value)


def _text(value: Any) -> Any:
    return value if value is None or isinstance(value, dict | list) else str(value)


Whole = Annotated[int, BeforeValidator(_whole), Field(ge=0)]
Count = Annotated[int, BeforeValidator(_whole), Field(ge=1)]
Amount = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Schedule = Annotated[tuple[Amount, Amount], BeforeValidator(_pair)]
"""A value at the start and at the end of the run, or one for all of it."""
Text = Annotated[str, BeforeValidator(_text)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _has_no_other_keys(cls, value: Any) -> Any:
        for key in value if isinstance(value, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(unknown("key", key, cls.model_fields))
        return value


class GameConfig(Part):
    name: str
    num_players: Count | None = None
    variant: str | None = None
    components: Text | dict[str, Any] | None = None
    reward: str = "win"

    def make(self) -> ludarium.Game:
        return ludarium.game(self.name, **self.model_dump(exclude={"name"}))


class PpoConfig(Part):
    games: Count
    steps: Annotated[Count, Field(ge=8)]
    minibatch: Annotated[Count, Field(ge=2)]
    epochs: Count
    optimizer: Literal["soap", "adam"]
    learning_rate: Schedule
    entropy: Schedule
    entropy_by_kind: dict[str, Schedule]
    entropy_until: Annotated[float, Field(gt=0, le=1)] = 1.0
    gae_lambda: Share
    clip_range: Annotated[float, Field(gt=0)]
    value_weight: Amount
    max_grad_norm: Annotated[float, Field(gt=0)]
    reward_weight: Amount
    margin_weight: Amount
    draw_penalty: Amount


class FixedOpponent(Part):
    agent: Text
    share: Share


class OpponentsConfig(Part):
    heuristic: Share
    others: list[FixedOpponent]
    ramp: Share = 0.0
    pool: Share
    pool_size: Count
    snapshot_every: Count
    random_kinds: list[str]
    random_share: Share

    @property
    def fixed(self) -> list[FixedOpponent]:
        return [one for one in (FixedOpponent(agent="heuristic", share=self.heuristic), *self.others) if one.share]

    @model_validator(mode="after")
    def _shares_fit(self) -> Self:
        if (total := math.fsum([self.pool, *(one.share for one in self.fixed)])) > 1 + 1e-9:
            raise ValueError(f"the shares of heuristic, others and pool add up to {total:g}; at most 1 is allowed")
        return self


class EvalConfig(Part):
    against: Text
    games: Whole


class Config(Part):
    game: GameConfig
    ppo: PpoConfig
    network: dict[str, Any]
    opponents: OpponentsConfig
    eval: EvalConfig
    action_features: bool
    total_steps: Count
    checkpoint_every: Count | None
    seed: Annotated[Whole, Field(lt=2**63)]
    out: Text | None
    resume: bool
    init: Text | None
    trust: bool
    device: str
    threads: Count
    bf16: bool
    progress: bool


def validated(data: Mapping[str, Any]) -> Config:
    try:
        return Config.model_validate(dict(data))
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        key, problem = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
        given = "" if isinstance(first["input"], dict) else f", not {shown(first['input'])}"
        problem = problem.replace("Input should", "must").replace("Field required", "is missing")
        raise ValueError(f"config{f' key {key}' if key else ''}: {problem}{given}") from None
