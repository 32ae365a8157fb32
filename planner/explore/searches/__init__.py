"""The searches that take turns on one graph, and how the work is shared among them."""
