"""The typed schema of a training config. `configs/` holds the values, and says what each one does."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    model_validator,
)

import ludarium
from ludarium.agents.lookup import resolved
from ludarium.core.formats import first_problem
from ludarium.core.wording import shown, unknown

THOUSANDS = r"[1-9][0-9]{0,2}\.[0-9]{3}"
"""500.000 is half a million in much of the world."""
_BY_HAND = "written by a user"


def _by_hand(convert: Callable[[Any], Any]) -> BeforeValidator:
    """A conversion of what a user wrote. A stored config gets none."""

    def validate(value: Any, info: ValidationInfo) -> Any:
        return convert(value) if info.context == _BY_HAND else value

    return BeforeValidator(validate)


def _whole(value: Any) -> Any:
    """`2e6` arrives as a float, or as text."""
    if isinstance(value, bool):
        raise ValueError("must be a whole number")
    if isinstance(value, str) and re.fullmatch(THOUSANDS, value):
        raise ValueError("must be written without a point, which may or may not mark thousands")
    return float(value) if isinstance(value, str) and re.fullmatch(r"[0-9]+\.?[0-9]*[eE]\+?[0-9]+", value) else value


def _number(value: Any) -> Any:
    """A decimal comma makes [0,003] a list of 0 and 003."""
    if isinstance(value, bool) or (isinstance(value, str) and re.match("0[0-9]", value)):
        raise ValueError("must be a number such as 0.003")
    return value


def _pair(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else (value, value)


def _text(value: Any) -> Any:
    if isinstance(value, bool | float):
        raise ValueError("must be text, in quotes")
    return value if value is None or isinstance(value, dict | list) else str(value)


Whole = Annotated[int, Field(ge=0), _by_hand(_whole)]
Count = Annotated[int, Field(ge=1), _by_hand(_whole)]
Amount = Annotated[float, Field(ge=0), _by_hand(_number)]
Positive = Annotated[float, Field(gt=0), _by_hand(_number)]
Share = Annotated[Amount, Field(le=1)]
Schedule = Annotated[list[Amount], Field(min_length=2, max_length=2), _by_hand(_pair)]
"""A value at the start and at the end of the run, or one for all of it."""
Text = Annotated[str, _by_hand(_text)]
AgentName = Annotated[Text, AfterValidator(resolved)]
"""`heuristic-v0` is `heuristic`, before anything is seeded, compared or stored."""
_AGENT_NAME = TypeAdapter[str](AgentName)
DEFAULT_LEARNER = "ludarium_training.learners.ppo.Ppo"


def _agent_names(value: Any, info: ValidationInfo) -> str | list[str]:
    """One name, or a list of them. A union's errors would name its alternatives as if they were keys."""
    if value == []:
        raise ValueError("must name an agent")
    strict = info.context != _BY_HAND
    given = value if isinstance(value, list) else [value]
    names = [_AGENT_NAME.validate_python(one, strict=strict, context=info.context) for one in given]
    return names if isinstance(value, list) else names[0]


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
    components: Annotated[dict[str, Any] | str | list[Any] | None, _by_hand(_text)] = None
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
    entropy_until: Annotated[Positive, Field(le=1)] = 1.0
    gae_lambda: Share
    clip_range: Positive
    value_weight: Amount
    max_grad_norm: Positive
    reward_weight: Amount
    margin_weight: Amount
    draw_penalty: Amount


class FixedOpponent(Part):
    agent: AgentName
    share: Share


class OpponentsConfig(Part):
    heuristic: Share
    others: list[FixedOpponent]
    ramp: Share = 0.0
    pool: Share
    pool_size: Count
    snapshot_every: Count
    pool_per_game: bool = False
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
    against: Annotated[str | list[str], PlainValidator(_agent_names)]
    games: Whole
    nash_conv: bool = False

    @property
    def opponents(self) -> list[str]:
        return [self.against] if isinstance(self.against, str) else self.against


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
    init: AgentName | None
    trust: bool
    device: str
    threads: Count
    bf16: bool
    progress: bool
    kernels: Literal["auto", "torch"] = "auto"
    learner: dict[str, Any] = {"_target_": DEFAULT_LEARNER}
    critic: Literal["own", "central"] = "own"
    context: bool = False
    average: Share = 0.0
    workers: Count = 1


Section = TypeVar("Section", bound=Part)


def validated_part(model: type[Section], data: Mapping[str, Any], key: str = "") -> Section:
    try:
        return model.model_validate(dict(data), context=_BY_HAND)
    except ValidationError as error:
        raise ValueError(f"in the config, {key and f'{key}.'}{first_problem(error)}") from None


def validated(data: Mapping[str, Any]) -> Config:
    return validated_part(Config, data)


def leaves(node: Any, key: str = "") -> Iterator[tuple[str, Any]]:
    """The values of nested dicts, with their dotted keys."""
    if isinstance(node, dict) and node:
        for name, value in node.items():
            yield from leaves(value, f"{key}.{name}" if key else str(name))
    elif key:
        yield key, node


def differences(old: dict[str, Any], new: dict[str, Any]) -> dict[str, str]:
    """For each dotted key at which two configs differ, how they do."""
    before, after = dict(leaves(old)), dict(leaves(new))
    keys = [key for key in before | after if before.get(key) != after.get(key)]
    return {key: f"{key} was {shown(before.get(key))} and is now {shown(after.get(key))}" for key in keys}
