"""Results to take away: tables, code that reproduces them, and a report."""
