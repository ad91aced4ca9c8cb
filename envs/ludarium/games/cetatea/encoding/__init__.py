"""Cetatea as numbers: actions and observations."""
