version: 1
turns: 6   # of each player; only the last guess counts
