"""The panels that any tab can open: the name box and the sheet."""
