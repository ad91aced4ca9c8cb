"""What search knows of Alea: which actions to try, and how good a position is."""
