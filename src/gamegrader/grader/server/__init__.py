"""The Flask application, and the HTTP server that runs it."""
