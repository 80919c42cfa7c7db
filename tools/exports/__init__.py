"""Any list, as a workbook."""
