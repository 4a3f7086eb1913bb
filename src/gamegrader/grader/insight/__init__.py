"""Reports for staff: whether the variants were fair, how the class did, and who may have shared answers."""
