"""What the page does: one module a panel."""
