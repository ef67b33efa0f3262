"""Benchmarks of Columns, its baseline, and the program that trains its evaluation."""
