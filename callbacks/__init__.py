"""What the page does. `panels` fills the parts of the page, and `serving` carries the requests."""
