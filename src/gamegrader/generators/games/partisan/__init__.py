"""Games in which the two players have different moves."""
