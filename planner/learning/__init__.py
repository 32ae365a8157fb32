"""Environments and data for training."""
