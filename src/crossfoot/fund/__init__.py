"""Reconcile a franchise advertising fund."""
