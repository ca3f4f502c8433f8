"""Gait events, passes, turns, transfers and the floor geometry."""
