"""Starting an assignment, watching a sitting, and students' accommodations."""
