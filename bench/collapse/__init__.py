"""Collapse: speed, strength against a greedy player, honest chances, and reading."""
