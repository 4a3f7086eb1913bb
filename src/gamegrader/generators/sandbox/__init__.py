"""Runs people's code on CPython compiled to WebAssembly, with no files, network or clock, under a budget."""
