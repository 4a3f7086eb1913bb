"""Question banks of other platforms: bringing their questions in, and taking ours to them."""
