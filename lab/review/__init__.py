"""Turns a replay or a recording into a verdict and a page that show why a game was won or lost."""
