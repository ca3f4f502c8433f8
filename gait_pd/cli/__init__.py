"""The gait-pd command."""
