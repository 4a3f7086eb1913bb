"""The assignment file: its format, reading it, checking it and editing it."""
