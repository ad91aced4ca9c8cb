"""Aleph in words and pictures."""
