"""What the correlation of two series means: as they are, or at their best shift."""
