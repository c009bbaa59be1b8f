"""The JSON filter language: WHERE, GROUP_BY, ORDER_BY, LIMIT and SELECT."""
