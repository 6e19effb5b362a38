"""What all log formats share. The formats themselves are with their games, and `detection` lists them."""
