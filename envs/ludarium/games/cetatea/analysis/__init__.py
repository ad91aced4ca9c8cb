"""What a seat can work out, for the action features and the heuristic."""
