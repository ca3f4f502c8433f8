"""Turns, sit-to-stands and stand-to-sits, found in any view of a person."""
