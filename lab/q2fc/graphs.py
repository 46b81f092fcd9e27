"""Writes the weightless ONNX graphs of Q2FC's models: `python -m claimstream.lab.q2fc.graphs`.

T5 is spelt out here, because the library's decoder keeps its past in objects that cannot be exported.
"""

import io
import json

import onnx
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional
from transformers import AutoModelForQuestionAnswering

from ...models.hub import fetch
from ...models.pretrained import WEIGHT_PREFIX, Pretrained
from ...models.questions import READER, T5_DECODER, T5_ENCODER
from ...models.questions.reader import MOST_TOKENS


class _T5(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        folder = fetch(T5_ENCODER.source, ["config.json", "model.safetensors"])
        self.config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self.model = torch.nn.Module()
        for name, values in load_file(folder / "model.safetensors").items():
            *path, leaf = name.split(".")
            owner = self.model
            for part in path:
                if not hasattr(owner, part):
                    owner.add_module(part, torch.nn.Module())
                owner = getattr(owner, part)
            owner.register_parameter(leaf, torch.nn.Parameter(values))

    def weight(self, name: str) -> Tensor:
        return self.model.get_parameter(f"{name}.weight")

    def norm(self, name: str, states: Tensor) -> Tensor:
        size = (states * states).mean(-1, keepdim=True) + self.config["layer_norm_epsilon"]
        return states / size.sqrt() * self.weight(name)

    def heads(self, name: str, states: Tensor) -> Tensor:
        shape = (states.shape[0], -1, self.config["num_heads"], self.config["d_kv"])
        return (states @ self.weight(name).T).reshape(shape).transpose(1, 2)

    def attend(self, name: str, states: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None) -> Tensor:
        scores = self.heads(f"{name}.q", states) @ keys.transpose(2, 3)
        mixed = (scores if bias is None else scores + bias).softmax(-1) @ values
        width = self.config["num_heads"] * self.config["d_kv"]
        return mixed.transpose(1, 2).reshape(states.shape[0], -1, width) @ self.weight(f"{name}.o").T

    def feed_forward(self, name: str, states: Tensor) -> Tensor:
        normed = self.norm(f"{name}.layer_norm", states)
        gate, value = (normed @ self.weight(f"{name}.DenseReluDense.wi_{n}").T for n in (0, 1))
        hidden = functional.gelu(gate, approximate="tanh") * value
        return states + hidden @ self.weight(f"{name}.DenseReluDense.wo").T

    def bias(self, half: str, buckets: Tensor) -> Tensor:
        table = self.weight(f"{half}.block.0.layer.0.SelfAttention.relative_attention_bias")
        return functional.embedding(buckets, table).permute(2, 0, 1)


class _Encoder(_T5):
    """One prompt in; out come the keys and values that each layer of the decoder attends to."""

    def forward(self, ids: Tensor, buckets: Tensor) -> Tensor:
        states, bias = functional.embedding(ids[None], self.weight("shared")), self.bias("encoder", buckets)
        for number in range(self.config["num_layers"]):
            layer = f"encoder.block.{number}.layer"
            normed = self.norm(f"{layer}.0.layer_norm", states)
            keys, values = (self.heads(f"{layer}.0.SelfAttention.{part}", normed) for part in "kv")
            states = states + self.attend(f"{layer}.0.SelfAttention", normed, keys, values, bias)
            states = self.feed_forward(f"{layer}.1", states)
        states = self.norm("encoder.final_layer_norm", states)
        layers = [f"decoder.block.{n}.layer.1" for n in range(self.config["num_decoder_layers"])]
        return torch.stack(
            [self.heads(f"{n}.EncDecAttention.{part}", states) for n in layers for part in "kv"]
        )


class _Decoder(_T5):
    """One step of several texts that share a prompt."""

    def forward(self, ids: Tensor, buckets: Tensor, memory: Tensor, past: Tensor) -> tuple[Tensor, Tensor]:
        states, bias = functional.embedding(ids, self.weight("shared")), self.bias("decoder", buckets)
        present: list[Tensor] = []
        for number in range(self.config["num_decoder_layers"]):
            layer = f"decoder.block.{number}.layer"
            normed = self.norm(f"{layer}.0.layer_norm", states)
            for part in "kv":
                new = self.heads(f"{layer}.0.SelfAttention.{part}", normed)
                present.append(torch.cat([past[len(present)], new], 2))
            states = states + self.attend(f"{layer}.0.SelfAttention", normed, present[-2], present[-1], bias)
            normed = self.norm(f"{layer}.1.layer_norm", states)
            keys, values = memory[2 * number], memory[2 * number + 1]
            states = states + self.attend(f"{layer}.1.EncDecAttention", normed, keys, values, None)
            states = self.feed_forward(f"{layer}.2", states)
        return self.norm("decoder.final_layer_norm", states) @ self.weight("lm_head").T, torch.stack(present)


class _Reader(torch.nn.Module):
    """Start and end logits, padded so that texts of any length give rows of one width."""

    def __init__(self) -> None:
        super().__init__()
        self.model = AutoModelForQuestionAnswering.from_pretrained(
            READER.source.name, revision=READER.source.revision, attn_implementation="eager"
        )

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        result = self.model(input_ids=input_ids, attention_mask=attention_mask)
        logits = torch.stack([result.start_logits, result.end_logits], 1)
        return torch.cat([logits, logits.new_zeros(logits.shape[0], 2, MOST_TOKENS)], 2)[:, :, :MOST_TOKENS]


def _write(
    pretrained: Pretrained, module: torch.nn.Module, inputs: dict[str, tuple[Tensor, list[int]]]
) -> None:
    """`inputs` has an example of each, and the axes whose lengths vary."""
    exported = io.BytesIO()
    torch.onnx.export(
        module.eval(),
        tuple(example for example, _ in inputs.values()),
        exported,
        dynamo=False,
        opset_version=17,
        do_constant_folding=False,  # folding would lose the weights' names
        input_names=list(inputs),
        dynamic_axes={name: {axis: f"{name}_{axis}" for axis in axes} for name, (_, axes) in inputs.items()},
    )
    _write_without_weights(onnx.load_from_string(exported.getvalue()), pretrained)


def _write_without_weights(model: onnx.ModelProto, pretrained: Pretrained) -> None:
    graph = model.graph
    for weight in [tensor for tensor in graph.initializer if tensor.name.startswith(WEIGHT_PREFIX)]:
        graph.input.append(onnx.helper.make_tensor_value_info(weight.name, weight.data_type, weight.dims))
        graph.initializer.remove(weight)
    for node in graph.node:
        node.name = node.doc_string = ""
    pretrained.graph.write_bytes(model.SerializeToString())


def main() -> None:
    encoder, ones = _Encoder(), torch.ones((5, 5), dtype=torch.int64)
    _write(T5_ENCODER, encoder, {"ids": (ones[0], [0]), "buckets": (ones, [0, 1])})
    memory = encoder(ones[0], ones).detach()
    step = {
        "ids": (ones[:2, :1], [0]),
        "buckets": (ones[:1, :4], [1]),
        "memory": (memory, [3]),
        "past": (memory[:, :, :, :3].repeat(1, 2, 1, 1, 1), [1, 3]),
    }
    _write(T5_DECODER, _Decoder(), step)
    mask = torch.tensor([[1] * 12, [1] * 10 + [0] * 2])
    _write(READER, _Reader(), {"input_ids": (mask * 100, [0, 1]), "attention_mask": (mask, [0, 1])})


if __name__ == "__main__":
    main()
