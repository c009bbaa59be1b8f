"""Bank statements, and matching payments against them."""
