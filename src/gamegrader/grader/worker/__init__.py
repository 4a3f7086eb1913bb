"""Running background jobs. The job table is the record; Redis only says where to look."""
