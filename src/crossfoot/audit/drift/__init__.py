"""Terms that sister documents define differently."""
