"""Changes in how sensors move together, from exact fits of both time ranges."""
