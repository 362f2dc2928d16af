"""Delays between sensors: finding them, testing them, and lining the sensors up."""
