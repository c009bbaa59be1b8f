"""Check and explain Antom Settlement Detail reports."""
