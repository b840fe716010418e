"""The version of the package is set here."""

__version__ = "3.0.0"
