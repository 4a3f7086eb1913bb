"""The compiled Go searches: `bounds` solves on the table of boards in `graph`; `alpha_beta` counts nodes."""
