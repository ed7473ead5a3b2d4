"""Trains the planner's network by self-play."""
