"""Holds an assertion against a table's figures, and shows the sum."""
