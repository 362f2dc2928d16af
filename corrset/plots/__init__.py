"""Plotly figures of results, for the page and for notebooks alike."""
