"""The panels of the Network tab."""
