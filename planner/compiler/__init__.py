"""Compiles a game's Python to C, and runs it on a copy of the game's objects."""
