"""All that is held about one student: handing it over, and erasing it."""
