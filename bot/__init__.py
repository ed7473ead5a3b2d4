"""The player: everything that ships to the ladder."""
