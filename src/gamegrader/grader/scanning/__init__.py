"""Reading scanned papers, and entering their answers."""
