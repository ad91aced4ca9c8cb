"""Agents: the protocol, the bots, search, and look-up by name."""
