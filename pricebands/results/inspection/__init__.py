"""An inspection shows how `report` understands a file."""
