"""The products in each tier, and the ladder of their prices."""
