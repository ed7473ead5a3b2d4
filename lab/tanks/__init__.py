"""Scenarios for the tank controller, and the simpler rules that it is measured against."""
