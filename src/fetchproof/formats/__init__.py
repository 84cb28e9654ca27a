"""The typed, versioned records that are stored or passed between packages."""
