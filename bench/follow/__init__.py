"""Benchmarks of following a game."""
