"""Background work. The job table is the record; Redis only says where to look."""
