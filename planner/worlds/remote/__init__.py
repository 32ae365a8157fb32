"""Games on a server, and their scorecards."""
