"""A private, faster arcengine for one game instance. The real one is never patched."""
