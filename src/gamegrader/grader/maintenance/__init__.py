"""Keeping an installation healthy: backups, metrics and checks."""
