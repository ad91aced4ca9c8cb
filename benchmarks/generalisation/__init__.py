"""How fit the generated sets are, and how far training on some carries to others. `docs/generalisation.md` has both."""
