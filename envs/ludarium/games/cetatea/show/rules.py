"""Cetatea's rules for a player, with only the components in play. `rulebook.md` is their specification."""

from ludarium.authoring import counted
from ludarium.games.cetatea.rules.components import CetateaComponents


def _numbers(values: list[int]) -> str:
    return "/".join(map(str, sorted(values)))


def _has_traps(components: CetateaComponents, players: int) -> bool:
    return components.traps.hand > 0 and len(components.traps.squares) >= players


def _summary(components: CetateaComponents, players: int) -> list[str]:
    track = components.track
    prizes = ["gates", *["objectives"] * bool(track.objectives), *["treasures"] * bool(components.time_map.treasures)]
    unsaved = " and unsaved treasures" * bool(components.time_map.treasures)
    index = " Unless a pawn is there, the square's index then shifts it, once." * any(track.index.values())
    return [
        f"Move a pawn along a track and a soldier over a time map, to win {', '.join(prizes)} and seals. After "
        f"{counted(components.rounds, 'round')}, the highest score of the {players} players wins.\n",
        f"- Each turn, the main cards ({_numbers(components.main_cards)}) are dealt face down, unseen. The player "
        "furthest along the track turns one up.",
        "- That player attacks an opponent, who turns one up too. The higher card wins a move of as many steps as the "
        "difference. The opponent attacks next with that card, and so on until all are up.",
        f"- The moves are then made in order. First the winner's pawn advances by those steps.{index}",
        "- Next the soldier marches exactly as many steps, and then the pawn contests its square.",
        f"- A round ends at once when a pawn passes square {track.last_square}, or after "
        f"{counted(components.turns_per_round, 'turn')}. Pieces{unsaved} then go back, and all else stays.",
    ]


def _time_map(components: CetateaComponents, _players: int) -> list[str]:
    chart = components.time_map
    stars = " If it could end on a star, it may end on any star." * (len(chart.stars) > 1)
    roads = ", ".join("-".join(map(str, road)) for road in chart.roads if len(road) > 1)
    return [
        f"The roads are {roads}. A march visits no position twice.{stars} Where it ends, the first of these applies:\n",
        f"- Another soldier, except at the start ({chart.start}): you attack it in a card battle. The winner stays, "
        "takes what the loser carries, and gains a seal for a gate of their choice. The loser goes to the start.",
        f"- The exit ({chart.exit}): you save what you carry, and go to the start.",
        *["- A treasure: you carry it."] * bool(chart.treasures),
    ]


def _track(components: CetateaComponents, players: int) -> list[str]:
    index = " That square's index applies first, unless it or the square that it leads to has a pawn." * any(
        components.track.index.values()
    )
    objective = (
        "- An objective: take it if nobody holds it. If an opponent does, roll a die each: win to take it, or retreat "
        "by the difference."
    )
    traps = components.traps
    trap = (
        f"- A trap: each round you are dealt up to {traps.hand} of the unplayed ones, in secret. Each can be played "
        "once, by its holder, on the square of its number. Before you roll against a pawn there, it adds "
        f"{traps.duel_bonus} to your die. Or, if you stay on the square, play it on an opponent, who retreats "
        f"{traps.setback} and puts back what they carry. You are asked even if you do not hold it."
    )
    return [
        "- Another pawn, except on square 0: roll a die each. The winner advances by the difference, without a march, "
        f"and contests the new square.{index}",
        *[objective] * bool(components.track.objectives),
        "- A gate that is not yours: attack its holder, or the next player if it has none, in a card battle. Win "
        "to take the gate and a seal for it. An opponent, its last holder first, may then spend a seal for that gate "
        "to take it from you, which expels your pawn to the nearest empty square.",
        *[trap] * _has_traps(components, players),
        "\nDice have six sides, and ties are rolled again. A retreat ends on an empty square, going further back if it "
        "must, and contests nothing.",
    ]


def _battles(components: CetateaComponents, _players: int) -> list[str]:
    cards = components.battle_cards
    return [
        f"Everyone has the battle cards {_numbers(cards)}. The attacker lays one face down, and the defender answers. "
        f"The higher wins, but {min(cards)} beats {max(cards)}. The defender wins a tie, except at a gate "
        "with no holder. Spent cards return only when you have spent them all."
    ]


def _scoring(components: CetateaComponents, _players: int) -> list[str]:
    points = components.points
    sources = {
        "per gate held": points.gate,
        "more for all gates": points.all_gates,
        "per objective held": points.objective * bool(components.track.objectives),
        "per seal held": points.seal,
        "per card battle won": points.card_game,
        "more if that battle took a gate": points.conquest,
        "for ending a round by leaving the track": points.finish,
    }
    scores = ["the value of each saved treasure"] * bool(components.time_map.treasures)
    scores += [f"{value} {source}" for source, value in sources.items() if value]
    return [*(f"- {score}" for score in scores), "\nPlayers with equal scores share the win."]


def player_rules(components: CetateaComponents, players: int) -> str:
    chapters = {"# Jocul Cetății": _summary, "## Marching": _time_map, "## Contesting a square": _track}
    chapters |= {"## Card battles": _battles, "## Scoring": _scoring}
    return "\n\n".join("\n".join([f"{title}\n", *lines(components, players)]) for title, lines in chapters.items())
