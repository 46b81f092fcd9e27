"""Runs the local runner's stages from segment to verify in processes, out of reach of Python's lock."""
