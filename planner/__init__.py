"""A search and planning agent for ARC-AGI-3."""
