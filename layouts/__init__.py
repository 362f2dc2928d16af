"""What is on the page: one module a panel, and no behaviour."""
