"""Sending invitations and password resets by email."""
