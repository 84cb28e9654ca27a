"""Subjects on trap sites in, scores out."""
