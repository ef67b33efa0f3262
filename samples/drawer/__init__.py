"""Seeded drawings of screenshots, one module per game."""
