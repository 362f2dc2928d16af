"""From sensors to a network; fitting.py holds the steps in order."""
