"""Exhaustive runs of a compiled game over exact states and all moves."""
