"""What ranks the players of a game of cribbage: reaching the target first."""

from stats.ratings.ranking import Ranking, by_winner

RANKING = Ranking(by_winner)
