"""Grid in, facts out: counter mask, hash, objects, changed regions, click candidates."""
