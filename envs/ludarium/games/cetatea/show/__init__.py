"""Cetatea in words and pictures."""
