"""Engine access: what a game's own code and state say about the way to a win."""
