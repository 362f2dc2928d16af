"""The three published greedy methods, and their hashing."""
