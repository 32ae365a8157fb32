"""All contact with the toolkit: finding games, stepping, snapshots, fast rendering."""
