"""Bridges to other people's interfaces. Each is imported by name, and only then needs its library."""
