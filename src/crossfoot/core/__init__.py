"""Money, evidence, figures, errors and limits: what every job shares."""
