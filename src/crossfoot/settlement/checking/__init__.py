"""From chunks of text cells to totals, breaks, their causes and the doubts about completeness."""
