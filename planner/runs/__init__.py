"""Batches, workers and resuming."""
