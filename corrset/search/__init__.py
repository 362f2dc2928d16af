"""The search for the series that correlate best with each other."""
