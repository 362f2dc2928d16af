"""How later periods differ from a first one."""
