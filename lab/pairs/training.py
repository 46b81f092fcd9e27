"""Trains a low-rank adapter on labelled pairs, and calibrates it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import load_file
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from ...models.adapters import WEIGHTS_FILE, AdapterManifest
from ...models.hub import fetch
from ..adapters import adapter_weights, save_adapter
from ..detection.checkpoint import Checkpoint
from ..detection.finetune import plan_batches, rate_share
from ..detection.network import best_device, half_precision_on
from ..detection.tuning import Tuning
from ..progress import say, track

# For each base, the rank and the lowest tuned layer. Those below are the same in every adapted model.
_SIZES = {"entailment": (24, 4), "multilingual-entailment": (24, 4), "reranker": (40, 0)}
# A new label starts from the entailment label that is nearest in meaning.
_NEAREST = {"asserts": "entailment", "supported": "entailment", "denies": "contradiction"}
_NEAREST |= {"refuted": "contradiction"}


class LabelledPair(NamedTuple):
    first: str
    second: str
    labels: tuple[str, ...]  # more than one where the source does not tell them apart
    weight: float = 1.0
    taught: tuple[float, ...] = ()  # a teacher's chances, for a pair with no label


class AdaptedNetwork:
    def __init__(self, manifest: AdapterManifest, tuning: Tuning, start: Path | None = None) -> None:
        """`start` is the folder of an adapter to go on from."""
        torch.manual_seed(tuning.seed)
        self.manifest, self._tuning, self._device = manifest, tuning, best_device()
        base = fetch(
            tuning.base, ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
        )
        self._tokenizer = AutoTokenizer.from_pretrained(base, split_special_tokens=True)
        self._network = network = AutoModelForSequenceClassification.from_pretrained(
            base, dtype=torch.float32
        )
        rank, lowest = _SIZES[manifest.base]
        layers = "|".join(map(str, range(lowest, network.config.num_hidden_layers)))
        targets = rf".*pooler\.dense|.*\.layer\.({layers})\..*(query|key|value|_proj|dense)"
        inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules=targets), network)
        published, head = (
            network.classifier,
            torch.nn.Linear(network.config.hidden_size, len(manifest.labels)),
        )
        if manifest.base.endswith("entailment"):
            columns = {label.lower(): column for column, label in network.config.id2label.items()}
            rows = [columns[_NEAREST.get(label, "neutral")] for label in manifest.labels]
            head.load_state_dict({name: each[rows] for name, each in published.state_dict().items()})
        network.classifier = head
        if start:
            saved = load_file(start / WEIGHTS_FILE)
            for name, parameter in self._tuned().items():
                parameter.data.copy_(saved[name])
        for parameter in self._tuned().values():
            parameter.requires_grad_(_layer_of(network, parameter) >= (tuning.frozen_layers or 0))
        network.to(self._device)

    def train(self, pairs: Sequence[LabelledPair], work: Path) -> None:
        tuning, network = self._tuning, self._network
        rows = self._tokenised(pairs)
        batches = plan_batches([len(row) for row in rows], tuning)
        allowed = self._allowed(pairs)
        untaught = (0.0,) * len(self.manifest.labels)
        taught = torch.tensor([pair.taught or untaught for pair in pairs], device=self._device)
        weights = torch.tensor([pair.weight for pair in pairs], device=self._device)
        trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
        optimiser = torch.optim.AdamW(
            trained, weight_decay=tuning.weight_decay, fused=self._device.type != "mps"
        )
        checkpoint = Checkpoint(work, (tuning, pairs), network, optimiser)
        say(f"Tuning on {len(rows):,} pairs: {len(batches):,} steps on {self._device.type}")
        network.train(tuning.dropout and self._device.type != "cpu")  # there it takes a quarter of the time
        for step in track(range(checkpoint.restore(), len(batches)), "Training"):
            optimiser.param_groups[0]["lr"] = tuning.learning_rate * rate_share(
                step, len(batches), tuning.warm_up
            )
            batch = batches[step]
            logits = self._forward([rows[n] for n in batch])
            losses = _losses(logits, allowed[batch]) - (taught[batch] * logits.log_softmax(1)).sum(1)
            (losses * weights[batch] / weights.mean()).mean().backward()
            torch.nn.utils.clip_grad_norm_(trained, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            checkpoint.note(step + 1, len(batches))

    def logits(self, pairs: Sequence[LabelledPair]) -> Any:
        self._network.eval()
        rows, size = self._tokenised(pairs), 8 * self._tuning.batch_size
        order = sorted(range(len(rows)), key=lambda n: len(rows[n]))
        with torch.no_grad():
            parts = [
                self._forward([rows[n] for n in order[at : at + size]]) for at in range(0, len(rows), size)
            ]
        return torch.cat(parts)[torch.tensor(order).argsort()]

    def calibrate(self, pairs: Sequence[LabelledPair]) -> None:
        """Takes the temperature under which pairs that it was not trained on are likeliest."""
        logits, allowed = self.logits(pairs), self._allowed(pairs)
        tried = [step / 20 for step in range(10, 81)]
        self.manifest.temperature = min(tried, key=lambda each: float(_losses(logits / each, allowed).mean()))

    def save(self, folder: Path) -> None:
        save_adapter(self._tuned(), self.manifest, folder)

    def _tuned(self) -> dict[str, Any]:
        return adapter_weights(self._network, self._network.classifier)

    def _tokenised(self, pairs: Sequence[LabelledPair]) -> list[list[int]]:
        firsts, seconds = [pair.first for pair in pairs], [pair.second for pair in pairs]
        return list(
            self._tokenizer(firsts, seconds, truncation=True, max_length=self.manifest.max_tokens).input_ids
        )

    def _allowed(self, pairs: Sequence[LabelledPair]) -> Any:
        rows = [[label in pair.labels or not pair.labels for label in self.manifest.labels] for pair in pairs]
        return torch.tensor(rows, device=self._device)

    def _forward(self, rows: Sequence[list[int]]) -> Any:
        width, padding = max(map(len, rows)), self._tokenizer.pad_token_id
        ids = torch.tensor([row + [padding] * (width - len(row)) for row in rows], device=self._device)
        if self.manifest.base.endswith("entailment"):
            _narrow_positions(self._network.deberta.encoder, width)
        with half_precision_on(self._device):
            separators = (ids == self._tokenizer.sep_token_id).long()
            is_second = (separators.cumsum(1) - separators == 1).long()
            mask = (ids != padding).long()
            return self._network(input_ids=ids, attention_mask=mask, token_type_ids=is_second).logits.float()


def _narrow_positions(encoder: Any, width: int) -> None:
    """DeBERTa scores each token against 512 relative positions, of which a short batch has few."""
    middle = encoder.position_buckets
    encoder.get_rel_embedding = lambda: encoder.LayerNorm(
        encoder.rel_embeddings.weight[middle - width : middle + width]
    )
    for layer in encoder.layer:
        layer.attention.self.pos_ebd_size = width


def _layer_of(network: Any, parameter: Any) -> int:
    """The head counts as the layer above the last."""
    layers = network.base_model.encoder.layer
    holders = (n for n, layer in enumerate(layers) if any(parameter is each for each in layer.parameters()))
    return next(holders, len(layers))


def _losses(logits: Any, allowed: Any) -> Any:
    return logits.logsumexp(1) - logits.masked_fill(~allowed, -1e4).logsumexp(1)
