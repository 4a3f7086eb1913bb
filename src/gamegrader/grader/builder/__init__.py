"""Writing an assignment on the pages: drafts, their forms, their faults and their previews."""
