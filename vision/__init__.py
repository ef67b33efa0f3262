"""Pixels → Reading: shared parts, and one module per game."""
