"""Measure the jobs."""
