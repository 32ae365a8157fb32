"""Arguments and printing."""

from planner.cli.app import main

__all__ = ["main"]
