"""The reader: its speed, and its accuracy on pictures that we make."""
