"""The panels of the Groups tab."""
