"""The engine that all games share. Its public names are those of `ludarium` and `ludarium.authoring`."""
