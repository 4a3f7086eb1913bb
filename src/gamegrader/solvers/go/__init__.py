"""Go, with area scoring, no suicide and positional superko."""
