"""Alea's rules for a player, with only the components in play. `rulebook.md` is their specification."""

from ludarium.authoring import counted
from ludarium.games.alea.rules.components import CARD_NAMES, AleaComponents
from ludarium.games.alea.show.text import CARD_TITLES

EFFECTS = {
    "colony": "scores and houses like a grey province of value 1, but no card counts it as one",
    "mandate_men": "your men may live in provinces of any colour",
    "mandate_women": "your women may live in provinces of any colour",
    "conquest": "1 per province",
    "expanse": "1 per province colour",
    "stronghold": "2 per province of your commonest colour",
    "census": "1 per two patricians",
    "dynasty": "1 per patrician of your commonest colour",
    "marriage": "2 per colour with both a man and a woman",
    "piety": "1 per Fortuna tile",
    "thrift": "1 more per three tokens",
    "oratory": "1 per Senate card, itself included",
    "triumph": "3",
}


def _numbers(values: list[int]) -> str:
    return "/".join(map(str, sorted(values)))


def _summary(components: AleaComponents, players: int) -> list[str]:
    dice = f"{components.dice} {'die' if components.dice == 1 else 'dice'}"
    offer = f"{counted(players, 'province')} and {counted(components.forum_columns[players], 'patrician')}"
    ending = "play goes on until all have had as many turns" if components.equal_turns else "the round ends at once"
    return [
        f"Place dice to win provinces, patricians and cards. After {counted(components.rounds[players], 'round')}, "
        f"the highest score of the {players} players wins.\n",
        f"- Each round offers {offer}. You start it with {dice} in hand. The first turn passes on each round.",
        "- On your turn, roll all your dice in hand, and place some in one building.",
        "- Before placing, you may spend tokens. Each re-rolls any of the dice: `mark` them one by one, then `reroll`.",
        f"- When anyone places their last die, {ending}.",
        "- The buildings then pay out, in the order below. Each die in hand or in the Latrine earns a token.",
    ]


def _buildings(components: AleaComponents, players: int) -> list[str]:
    supply = ", ".join(f"{tiles} worth {value}" for value, tiles in components.fortuna.items() if tiles)
    temple = (
        "- **Temple**: bring your bid to exactly one die more than the top bid, and a higher sum. `temple 5` adds dice "
        f"that sum to 5. Each die draws a secret Fortuna tile from the supply ({supply or 'empty'}). The top bidder "
        "keeps their best two, other bidders their best one, and the rest go back."
    )
    second = ", and the second best one of the other two" * (components.senate_winners[players] == 2)
    return [
        *[temple] * components.temple[players],
        "- **Senate**: start or extend your one straight of consecutive faces. It must differ from all others there. "
        f"The best, by length and then by top face, keeps one of three secret cards{second}. Other straights go to the "
        "Latrine.",
        "- **Castrum**: start or enlarge a group of equal dice, at most one for each face. It must differ from all "
        "others there in face or size. From the largest down, and then by face, each group chooses a province. Groups "
        "that get none go to the Latrine.",
        "- **Forum**: place one die, or the pair 1+4 or 2+3. A die goes left of all equal or higher dice. Dice pushed "
        f"past column {components.forum_columns[players]} go to the Latrine, but the new ones must stay in. From "
        "the left, each die chooses a patrician.",
        "- **Latrine**: one die, only if you can place nothing else.",
        "\nA move to the Senate or the Castrum names the whole straight or group that results.",
    ]


def _scoring(components: AleaComponents, players: int) -> list[str]:
    provinces = [f"{_numbers(components.province_values)} in each of six colours"] * bool(components.province_values)
    provinces += [f"{components.grey_provinces} grey of value 0"] * bool(components.grey_provinces)
    has_grey = bool(components.grey_provinces or components.senate.get("colony"))
    grey = " Grey is no colour, but houses any one." * has_grey
    return [
        f"- A province ({', and '.join(provinces)}) scores its value, less 1 if empty. It houses one man and one woman "
        f"of its colour.{grey}",
        f"- A patrician ({_numbers(components.patrician_values)} of each colour and sex) scores its value only if "
        "housed. Housing is done for you, to score the most.",
        f"- {'Fortuna tiles score their value. ' * components.temple[players]}Every two tokens score 1.",
        "- A tie goes to the higher value of unhoused patricians, or is shared.",
    ]


def _cards(components: AleaComponents, players: int) -> list[str]:
    deck = zip(CARD_NAMES, CARD_TITLES, components.deck(players), strict=True)
    return [
        "They stay secret, and score these points at the end. Copies add up, and unhoused patricians count.\n",
        *(f"- {title}{f' ({count} cards)' * (count > 1)}: {EFFECTS[name]}" for name, title, count in deck if count),
    ]


def player_rules(components: AleaComponents, players: int) -> str:
    chapters = {"# Alea Iacta Est": _summary, "## Buildings": _buildings, "## Scoring": _scoring}
    chapters["## Senate cards"] = _cards
    return "\n\n".join("\n".join([f"{title}\n", *lines(components, players)]) for title, lines in chapters.items())
