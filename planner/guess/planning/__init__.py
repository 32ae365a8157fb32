"""Search algorithms on any `Task`. They know nothing of games."""
