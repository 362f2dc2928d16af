"""The panels of the Atlas tab."""
