"""The local web board."""
