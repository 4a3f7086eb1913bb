"""The working that the tree search types show in solutions and feedback."""
