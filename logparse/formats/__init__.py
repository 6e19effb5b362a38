"""What all log formats share. The formats themselves are in their games' folders."""
