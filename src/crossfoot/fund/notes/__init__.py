"""Reading a period's notes for settled remittances."""
