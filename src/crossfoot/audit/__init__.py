"""Check that a document agrees with the figures."""
