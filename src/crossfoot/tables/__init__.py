"""Reading CSV and XLSX as people save them."""
