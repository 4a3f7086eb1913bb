"""The service. Its commands and routes are public; its Python modules are not."""
