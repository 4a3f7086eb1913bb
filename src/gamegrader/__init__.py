"""Personal problems on games and search for every student, marked exactly."""
