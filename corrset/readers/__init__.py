"""Files, arrays and tables in; a Collection out."""
