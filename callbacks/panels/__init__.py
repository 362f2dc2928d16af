"""One module a panel, or a few that belong together. Every module here is found by itself."""
