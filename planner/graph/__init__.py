"""The graph of a level's states, which both drivers grow."""
