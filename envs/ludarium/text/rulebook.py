"""A game's rules as Markdown, for players and for language models."""

import yaml

from ludarium.core.game import Game, State, engine_of, positions_of


def rules_text(source: Game | State) -> str:
    """With the components in play, so a game with many sets of them needs a state.

    A game without `player_rules` gets its rulebook up to the chapter "Components", and then its components as YAML.
    """
    if isinstance(source, State):
        game, positions = source.game, positions_of(source)
        components = positions.engine.narrator_of(positions.records[0]).components
    else:
        game, components = source, engine_of(source).components
    definition = engine_of(game).definition
    if definition.player_rules is not None:
        return f"{definition.player_rules(components, game.num_players).strip()}\n"
    book = f"# {definition.title}\n\nThis game comes with no rulebook."
    if definition.rulebook is not None:
        book = definition.rulebook.read_text(encoding="utf-8").partition("\n## Components")[0].strip()
    variant = f"the variant `{game.variant}`" if game.variant else "no variant"
    listed = yaml.safe_dump(
        components.model_dump(), sort_keys=False, allow_unicode=True, default_flow_style=None, width=999
    )
    return (
        f"{book}\n\n## This table\n\nThere are {game.num_players} players, numbered from 0, and {variant}. "
        f"These components are in play, and hold wherever the rules above give other numbers.\n\n"
        f"```yaml\n{listed}```\n"
    )
