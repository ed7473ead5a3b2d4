"""Squads and where they go: attack, defence, scouting."""
