"""What runs inside the sandbox. It is built as a package of its own, so its imports are relative.

A program can change any of it, so the host trusts nothing that comes back once the program has started.
"""
