"""Readers of files, and live sources."""
