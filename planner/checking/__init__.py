"""`planner check`: proofs, models and crash hunts on one game, and the verdicts that they give."""
