"""Plans, manifests, run folders and trials."""
