"""Reading Python that people type: whole programs, and the fills of a template. Nothing here runs it."""
