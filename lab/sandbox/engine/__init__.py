"""The game in Python: what exists, and everything that happens too rarely to need compiling."""
