"""States by the game's own memory: which variables count, and which are clocks, lives or paint."""
