"""Guesses at what a level wants, one file for each kind."""
