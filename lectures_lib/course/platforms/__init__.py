"""Rosters, downloads and gradebooks of Canvas, Moodle and others, and whose work is whose."""
