"""Exporting a network to ONNX, so that running it needs no torch."""

import logging
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from gait_pd.runtime import Network

_OPSET, _IR_VERSION = 18, 9  # the newest that ONNX Runtime 1.17 reads


class _Positional(nn.Module):
    def __init__(self, network: nn.Module, inputs: Sequence[str], outputs: Sequence[str]) -> None:
        super().__init__()
        self.network, self.inputs, self.outputs = network, inputs, outputs

    def forward(self, values: list[Tensor]) -> tuple[Tensor, ...]:
        result = self.network(**dict(zip(self.inputs, values, strict=True)))
        if isinstance(result, Mapping):
            return tuple(result[name] for name in self.outputs)
        return (result,) if isinstance(result, Tensor) else tuple(result)


def export_onnx(
    network: nn.Module,
    example: Mapping[str, np.ndarray],
    outputs: Sequence[str],
    path: Path,
    dynamic: Mapping[str, Mapping[int, str]] | None = None,
) -> None:
    """Write `network(**example)` to one file, and check that the file gives the same numbers.

    The network may return a tensor, a tuple in the order of `outputs`, or a dict. `dynamic` names the axes of each
    input whose length varies, by default the first; make them at least 2 long in `example`.
    """
    wrapped = _Positional(network, list(example), outputs).cpu().eval()
    values = [torch.as_tensor(value) for value in example.values()]
    axes = [{0: "batch"} if dynamic is None else dynamic.get(name, {}) for name in example]
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        program = torch.onnx.export(
            wrapped,
            (values,),
            input_names=list(example),
            output_names=list(outputs),
            dynamic_shapes=([dict.fromkeys(varying, torch.export.Dim.DYNAMIC) for varying in axes],),
            opset_version=_OPSET,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    _drop_notes(model.graph)
    model.ir_version = _IR_VERSION
    onnx.save(model, path)
    with torch.no_grad():
        expected = wrapped(values)
    for found, wanted in zip(Network(path)(**example).values(), expected, strict=True):
        np.testing.assert_allclose(found, wanted.numpy(), rtol=1e-2, atol=1e-3, err_msg=f"{path} differs from torch")


def _drop_notes(graph: onnx.GraphProto) -> None:
    """The exporter notes a stack trace on each node, which names the trainer's folders and outweighs the weights."""
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        part.ClearField("metadata_props")
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                _drop_notes(attribute.g)
