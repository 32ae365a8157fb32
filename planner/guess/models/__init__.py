"""What actions do, learned from transitions, one file for each kind of effect."""
