"""Saved runs and people's decisions."""
