"""The readers: their speed, and their accuracy on pictures that we make."""
