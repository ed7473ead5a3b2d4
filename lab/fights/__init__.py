"""Staged fights: armies, scripted opponents, and many bouts in one sandbox game."""
