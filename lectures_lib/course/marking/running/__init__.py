"""Running notebooks that nobody has vetted: in a sandbox, within limits, and cell by cell."""
