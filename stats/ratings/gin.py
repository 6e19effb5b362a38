"""What ranks the players of a game of gin: reaching the target first."""

from stats.ratings.record import by_winner

scores = by_winner
