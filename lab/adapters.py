"""Writes a low-rank adapter in the form that the monitor merges into its base."""

from pathlib import Path
from typing import Any

from safetensors.torch import save_file

from ..models.adapters import MANIFEST_FILE, WEIGHTS_FILE, AdapterManifest


def adapter_weights(network: Any, head: Any) -> dict[str, Any]:
    """By their names in the adapter's file."""
    low_rank = {
        name.replace("lora_A.default.weight", "weight.down").replace(
            "lora_B.default.weight", "weight.up"
        ): each
        for name, each in network.named_parameters()
        if "lora_" in name
    }
    return low_rank | {f"classifier.{name}": each for name, each in head.named_parameters()}


def save_adapter(weights: dict[str, Any], manifest: AdapterManifest, folder: Path) -> None:
    save_file({name: each.detach().half().cpu() for name, each in weights.items()}, folder / WEIGHTS_FILE)
    (folder / MANIFEST_FILE).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")
