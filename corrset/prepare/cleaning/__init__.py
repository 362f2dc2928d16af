"""Readings made trustworthy at their own times, for the search and the sensor model alike."""
