"""Alea in words and pictures."""
