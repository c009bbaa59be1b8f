"""The one door to hosted models."""
