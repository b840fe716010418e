"""The version of the package is set here."""

__version__ = "2.0.0"
