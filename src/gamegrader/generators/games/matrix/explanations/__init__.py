"""The working that the matrix types show in solutions and feedback."""
