"""Figures in a document, compared with the true ones."""
