"""A walk's measures, each with its uncertainty."""
