"""How far any position of a level is from its goal."""
