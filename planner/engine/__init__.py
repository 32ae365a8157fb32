"""What the game's own code and memory allow: distances to a win, proofs and exact advice."""
