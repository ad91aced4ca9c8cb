"""Playing and storing: who plays, on which deals and in which process. It ends in tallies of whole numbers."""
