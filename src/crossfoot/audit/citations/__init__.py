"""Citations of decision records and rules, compared with what the records are about."""
