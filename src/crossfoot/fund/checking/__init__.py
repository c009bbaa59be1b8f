"""Pure functions from a period, and what is known of it, to its result."""
