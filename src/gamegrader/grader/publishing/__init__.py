"""Publishing an assignment, changing a published one, and issuing it to students who join later."""
