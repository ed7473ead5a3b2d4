"""Playing games: one or many, on the sandbox or on StarCraft II."""
