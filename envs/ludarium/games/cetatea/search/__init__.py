"""What search knows of Cetatea: which actions to try, and how good a position is."""
