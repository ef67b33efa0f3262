"""Draws pictures and trains the reader on them: `python -m training.reader`."""
