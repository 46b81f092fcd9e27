"""Writes the cascade's weightless ONNX graphs: `python -m claimstream.lab.graphs`."""
