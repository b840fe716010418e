"""The version of the package."""

__version__ = "4.0.0"
