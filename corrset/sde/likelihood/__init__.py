"""The model, its exact likelihood and gradient, and its Fisher information."""
