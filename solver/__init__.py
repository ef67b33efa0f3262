"""State → Plan: compiled search, one module per game."""
