"""Writing an assignment on the pages: drafts and previews."""
