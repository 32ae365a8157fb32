"""A local game, stepped without the toolkit and rewound by snapshots."""
