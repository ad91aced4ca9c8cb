"""Statistics: from tallies to win shares, ratings and tests, with their confidence intervals."""
