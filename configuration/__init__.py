"""The models' settings."""
