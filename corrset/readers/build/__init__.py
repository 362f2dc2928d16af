"""Tables, once the roles of their columns are known, as a Collection."""
