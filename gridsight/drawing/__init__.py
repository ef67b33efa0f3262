"""Pictures of readings and plans."""
