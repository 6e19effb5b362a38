"""Ratings: the course's Elo, and Bradley-Terry strengths by maximum likelihood."""
