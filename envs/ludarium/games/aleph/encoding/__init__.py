"""Aleph as numbers: actions and observations."""
