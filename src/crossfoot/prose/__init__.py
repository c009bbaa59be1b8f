"""Sentences, scope and cues, shared by everything that reads prose."""
