"""How a course's total is worked out, and each student's."""
