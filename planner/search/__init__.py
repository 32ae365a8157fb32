"""State graph, explorer, frontiers, backtracking and path shortening."""
