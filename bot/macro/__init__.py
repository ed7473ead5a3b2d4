"""What is built, where, and by whom."""
