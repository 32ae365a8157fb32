"""Solution files, verification, scoring, exports and the report."""
