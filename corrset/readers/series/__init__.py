"""Tables with their roles as series, and those of all files as one Collection."""
