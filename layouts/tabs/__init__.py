"""One module a tab, or a part of one."""
