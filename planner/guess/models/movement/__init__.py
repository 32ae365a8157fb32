"""The movement model: bodies that keys steer, and what happens to what they touch."""
