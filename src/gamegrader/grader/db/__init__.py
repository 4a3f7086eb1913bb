"""The database: its tables, transactions, migrations and job queue."""
