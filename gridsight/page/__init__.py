"""The Streamlit page: a shell, and the views Hints, Inspect, Batch and Practice."""
