"""Questions whose content the instructor writes."""
