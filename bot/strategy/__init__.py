"""What we want: the production goal, the strategy, the opponent book."""
