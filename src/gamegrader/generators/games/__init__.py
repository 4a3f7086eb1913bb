"""The problem types that come with gamegrader, one module each. The registry finds them here."""
