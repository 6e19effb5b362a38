"""Each player's statistics, and the findings that stand out in them."""
