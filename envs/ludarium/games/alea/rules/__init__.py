"""The rules of Alea, a file for each chapter of `rulebook.md`."""
