"""One module for each log format. `logparse.registry` lists them."""
