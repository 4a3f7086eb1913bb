"""One student's record across every feature: its history, exporting it and erasing it."""
