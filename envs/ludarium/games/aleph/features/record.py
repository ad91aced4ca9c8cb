"""The features of one action."""

from typing import Annotated

from ludarium.authoring import Record


class Features(Record):
    """The figure is the one that acts or is recruited; for `army`, the commander. The cell is where it then stands.

    A move's attack is the one that it could make from there that takes the largest share of a target's life.
    `end` describes all figures where they stand.
    """

    life: Annotated[float, "the figure's life left / 8"]
    attack: Annotated[float, "its attack / 8"]
    defence: Annotated[float, "its defence / 2"]
    move: Annotated[float, "its move / 2"]
    reach: Annotated[float, "the cells of its pattern / 16"]
    cost: Annotated[float, "its cost / 8, in the muster"]
    holder: Annotated[float, "whether it holds the Aleph"]
    unspent: Annotated[float, "whether it may still attack after this move, or move after this attack"]
    damage: Annotated[float, "the attack's expected damage / 2"]
    share: Annotated[float, "that as a share of the target's life, x 4"]
    kill: Annotated[float, "the chance that the target falls, x 4"]
    target_attack: Annotated[float, "the target's attack / 8"]
    target_holder: Annotated[float, "whether the target holds the Aleph"]
    helpers: Annotated[float, "other own figures that can still attack that target in this turn / 2"]
    share_here: Annotated[float, "the largest `share` that the figure can take without moving"]
    share_best: Annotated[float, "the largest that it can take in this turn"]
    threat: Annotated[float, "the shares of its life, x 2, that the enemies who could strike the cell next turn take"]
    threat_change: Annotated[float, "that, less the same for the cell that it leaves"]
    watched: Annotated[float, "the part of `threat` that comes from enemies who need not move"]
    watched_change: Annotated[float, "that, less the same for the cell that it leaves"]
    lured: Annotated[float, "the part of `threat` that comes from enemies who threaten no other figure"]
    lured_change: Annotated[float, "that, less the same for the cell that it leaves"]
    hunters: Annotated[float, "the enemies that could strike the cell next turn / 2"]
    steps: Annotated[float, "steps from the cell to the nearest from which it reaches an enemy / 4"]
    steps_change: Annotated[float, "that, less the same for the cell that it leaves"]
    ready: Annotated[float, "whether its next move can cover those steps"]
    enemy_distance: Annotated[float, "steps to the nearest enemy, were the board empty, / 4"]
    friend_distance: Annotated[float, "likewise the mean to the other own figures on the board"]
    friend_change: Annotated[float, "that, less the same for the cell that it leaves"]
    row: Annotated[float, "the cell's row, from the seat's own rear, / 4"]
    off_centre: Annotated[float, "its steps from the middle of the board / 4"]
