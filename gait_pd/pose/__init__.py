"""Pose back ends, and the lock on one walker."""
