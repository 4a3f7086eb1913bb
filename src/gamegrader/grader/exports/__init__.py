"""The gradebook as a file, for a person or a learning platform."""
