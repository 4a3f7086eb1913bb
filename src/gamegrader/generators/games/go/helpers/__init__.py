"""What the Go problem types are built from. The types themselves are one folder up."""
