"""What a game's source shows about the shortcuts that a proof may take. Doubt means none."""
