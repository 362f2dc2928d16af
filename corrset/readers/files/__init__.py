"""Folders, archives and binary formats as text, tables or rows."""
