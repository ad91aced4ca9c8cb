"""Alea as numbers: actions and observations."""
