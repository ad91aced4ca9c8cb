"""The contract that every game keeps, as one check. `docs/adding-a-game.md` lists its clauses."""

from typing import Any

from ludarium.conformance import determinizing, drawing, interfaces, playing, primitives, twins
from ludarium.conformance.sample import Breach, Sample
from ludarium.core.checks import whole_number
from ludarium.core.game import Game, as_game
from ludarium.core.stream import checked_seed

__all__ = ["ConformanceError", "check"]

_CLAUSES = {
    "decisions": playing.decisions,
    "masks": playing.masks,
    "names": playing.names,
    "observations": playing.observations,
    "results": playing.results,
    "seeds": playing.seeds,
    "copies": playing.copies,
    "agents": playing.agents,
    "batch": interfaces.batch,
    "aec": interfaces.aec,
    "pettingzoo": interfaces.pettingzoo,
    "secrets_stay_hidden": determinizing.secrets_stay_hidden,
    "determinize_is_playable": determinizing.determinize_is_playable,
    "determinize_is_seeded": determinizing.determinize_is_seeded,
    "twins_look_alike": twins.twins_look_alike,
    "determinize_forgets": twins.determinize_forgets,
    "determinize_remembers": twins.determinize_remembers,
    "pictures": drawing.pictures,
    "pools": primitives.pools,
    "memory": primitives.memory,
    "outcomes": primitives.outcomes,
    "boards": primitives.boards,
}


class ConformanceError(AssertionError):
    """A game breaks the contract. `failures` says how, for each broken clause."""

    def __init__(self, game: str, failures: dict[str, str]) -> None:
        super().__init__(game, failures)
        self.game, self.failures = game, failures

    def __str__(self) -> str:
        lines = [f"  {clause}: {problem}" for clause, problem in self.failures.items()]
        return "\n".join([f"{self.game} breaks the contract:", *lines])


def check(game: str | Game, *, games: int = 4, seed: int = 0, **options: Any) -> dict[str, int]:
    """Plays some games and checks every clause of the contract on them. Options are `ludarium.game`'s.

    Returns the number of cases that each clause was checked on. A clause with 0 found nothing to check: if the game
    has secrets, `twins_look_alike` should have more. Raises `ConformanceError` if any clause is broken.
    """
    sample = Sample(as_game(game, options), whole_number("games", games, 1), checked_seed(seed))
    cases: dict[str, int] = {}
    failures: dict[str, str] = {}
    crash: Exception | None = None
    for name, clause in _CLAUSES.items():
        sample.where = ""
        try:
            cases[name] = clause(sample)
        except Breach as breach:
            failures[name] = f"{breach}{sample.where}"
        except Exception as error:
            failures[name], crash = f"{type(error).__name__}: {error}{sample.where}", crash or error
        if "decisions" in failures:  # the other clauses need its games
            break
    if failures:
        raise ConformanceError(repr(sample.game), failures) from crash
    return cases
