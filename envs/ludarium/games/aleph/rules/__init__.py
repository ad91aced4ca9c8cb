"""The rules of Aleph, a file for each chapter of `rulebook.md`."""
