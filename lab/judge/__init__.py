"""Builds the passage judge's training data, and scores the method that uses it."""
