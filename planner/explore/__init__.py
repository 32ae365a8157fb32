"""The explorer: a graph of hashed states, ways back, pruned clicks and shortened routes."""
