"""What a table and a bot say to each other, as JSON, whatever carries it."""
