"""The heuristic and its constants."""
