"""Any table, in or out. It knows no noun."""
