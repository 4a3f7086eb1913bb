"""A student's question about a mark, and the answer."""
