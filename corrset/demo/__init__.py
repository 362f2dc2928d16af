"""Simulated, seeded example data."""
