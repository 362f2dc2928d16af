"""What is on the page, with no behaviour. `page` lists the tabs."""
