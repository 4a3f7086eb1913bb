"""What every other package may use: errors, settings, times, tables and logs."""
