"""Following a whole game: frames → positions at rest → the moves between them → hints, a review."""
