"""Agents: the protocol, the bots, and look-up by name."""
