"""The mistakes that the matrix types name, and the verdict on each."""
