"""Ludarium's speed and memory, beside its peers. `docs/speed.md` gives the method and the results."""
