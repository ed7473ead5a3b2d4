"""Holdfast with one search replaced by an ordinary rule, to measure what that search is worth."""
