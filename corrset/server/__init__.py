"""The dashboard's server, without the web: what a page shows, and the results that it needs."""
