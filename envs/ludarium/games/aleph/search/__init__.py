"""What search knows of Aleph: which actions to try, and how good a position is."""
