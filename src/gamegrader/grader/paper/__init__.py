"""Printed papers, markers' copies, spare papers and feedback files."""
