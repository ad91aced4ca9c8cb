"""A game's rules as Markdown, for players and for language models."""

import yaml

from ludarium.core.game import Game, engine_of


def rules_text(game: Game) -> str:
    """The rulebook up to its chapter "Components", and then the components in play."""
    definition = engine_of(game).definition
    book = f"# {definition.title}\n\nThis game comes with no rulebook."
    if definition.rulebook is not None:
        book = definition.rulebook.read_text(encoding="utf-8").partition("\n## Components")[0].strip()
    variant = f"the variant `{game.variant}`" if game.variant else "no variant"
    components = yaml.safe_dump(
        game.components, sort_keys=False, allow_unicode=True, default_flow_style=None, width=999
    )
    return (
        f"{book}\n\n## This table\n\nThere are {game.num_players} players, numbered from 0, and {variant}. "
        f"These components are in play, and hold wherever the rules above give other numbers.\n\n"
        f"```yaml\n{components}```\n"
    )
