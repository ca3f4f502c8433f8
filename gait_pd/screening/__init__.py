"""Model bundles, inference and the verdict."""
