"""The published figures of the games, the shipped agents and the baselines. `docs/benchmark.md` gives the method."""
