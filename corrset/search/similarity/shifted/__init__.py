"""Similarities in which each pair takes its best shift: within a bound, or wrapping round."""
