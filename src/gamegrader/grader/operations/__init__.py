"""Running the service: its server, logs, metrics, backups and health."""
