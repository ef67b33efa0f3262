"""Screenshots that we drew ourselves, with their labels."""
