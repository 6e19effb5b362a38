"""Each game's page layout, and its pictures of the table."""
