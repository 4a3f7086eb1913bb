"""The mistakes that the Hex types name, and the verdict on each."""
