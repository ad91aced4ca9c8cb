"""Exact answers on tables that are small enough to list: the tree, an agent's policy in it, and best responses."""
