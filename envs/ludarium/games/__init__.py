"""One folder a game. Reach them through `ludarium.game`."""
