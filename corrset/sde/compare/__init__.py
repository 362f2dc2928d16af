"""How later time ranges differ from a reference."""
