"""The exact Go search, as kernels. `graph` tabulates the rules, and `bounds` searches that table."""
