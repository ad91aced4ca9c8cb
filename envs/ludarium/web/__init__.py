"""The page to play on and to watch replays on. Only `server` needs the `play` extra."""
