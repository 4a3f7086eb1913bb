"""The mistakes that the proof-number types name, and the verdict on each."""
