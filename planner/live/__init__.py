"""First-contact play, where every action counts, and the Agents-framework adapter."""
