"""Sparse precision matrices from sensors that are read at different times."""
