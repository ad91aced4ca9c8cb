"""What a seat can work out in the battle. A set of figures has one bit for each, by its number."""
