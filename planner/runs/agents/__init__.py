"""Benchmarking the user's own agent: `planner play --agent`."""
