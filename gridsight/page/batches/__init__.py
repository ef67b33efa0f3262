"""Batch: job.py does the work, and view.py shows it."""
