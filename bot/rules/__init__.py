"""Facts about the game, with none of our opinions."""
