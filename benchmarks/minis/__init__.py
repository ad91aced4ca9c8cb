"""The figures of docs/exact.md."""
