"""The solver finds the exact partition of sorted values into k bands."""
