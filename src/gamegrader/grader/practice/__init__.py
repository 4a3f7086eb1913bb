"""Fresh problems without end, and games against the solver. Nothing here touches a grade."""
