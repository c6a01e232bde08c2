"""From Results to charts, pages and the workbook."""
