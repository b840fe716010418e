"""How `report` would read a file, and how to ask for that outright."""
