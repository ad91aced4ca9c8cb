"""The rules of Cetatea, a file for each chapter of `rulebook.md`."""
