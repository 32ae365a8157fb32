"""Guesses from frames alone: what a level wants, what actions do, and plans that follow."""
