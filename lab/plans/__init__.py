"""Build orders outside a game: goals, typed orders, pictures, and checks in the sandbox."""
