"""Python source to C source: lower the syntax to a small core, resolve its names, and write it."""
