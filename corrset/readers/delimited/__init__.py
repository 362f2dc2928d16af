"""Delimited text as a Table."""
