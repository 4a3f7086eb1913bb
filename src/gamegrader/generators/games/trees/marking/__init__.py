"""The mistakes that the tree search types name, and the verdict on each."""
