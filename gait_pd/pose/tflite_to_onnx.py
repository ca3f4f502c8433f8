"""Rewriting BlazePose's TensorFlow Lite networks as ONNX, the one format that every device here runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import tflite
from onnx import helper, numpy_helper

_TYPES = {tflite.TensorType.FLOAT32: "<f4", tflite.TensorType.FLOAT16: "<f2", tflite.TensorType.INT32: "<i4"}
_INDICES = {1: tflite.Int32Vector, 2: tflite.Uint16Vector, 3: tflite.Uint8Vector}
_CHANNELS_FIRST, _CHANNELS_LAST = [0, 3, 1, 2], [0, 2, 3, 1]


def convert(source: Path, outputs: Mapping[str, str]) -> bytes:
    """The part of a network that computes `outputs`, which maps their new names to their old ones.

    The input, `image`, has the shape (1, height, width, 3). Other images have their channels first.
    """
    graph = _Graph(tflite.Model.GetRootAs(source.read_bytes()))
    for name, old in outputs.items():
        graph.nodes.append(helper.make_node("Identity", [graph.value(graph.names.index(old))], [name]))
    shape = graph.tensors[graph.input].ShapeAsNumpy().tolist()
    image = helper.make_tensor_value_info("image", onnx.TensorProto.FLOAT, shape)
    results = [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs]
    body = helper.make_graph(graph.nodes, source.stem, [image], results, graph.weights)
    model = helper.make_model(body, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    return onnx.shape_inference.infer_shapes(model, strict_mode=True).SerializeToString()


class _Graph:
    """Translates operators on demand, so that those which no output needs are left out."""

    def __init__(self, model: Any) -> None:
        self.model, graph = model, model.Subgraphs(0)
        self.tensors = [graph.Tensors(i) for i in range(graph.TensorsLength())]
        self.names = [tensor.Name().decode() for tensor in self.tensors]
        self.makers = {op.Outputs(0): op for op in map(graph.Operators, range(graph.OperatorsLength()))}
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[onnx.TensorProto] = []
        self.input = graph.Inputs(0)
        self.values = {self.input: self.add("Transpose", "image", perm=_CHANNELS_FIRST)}

    def add(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.weights.append(numpy_helper.from_array(value, f"weight{len(self.weights)}"))
            names.append(value if isinstance(value, str) else self.weights[-1].name)
        name = f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [name], name, **attributes))
        return name

    def value(self, index: int) -> str:
        if index not in self.values:
            self.values[index] = self.translate(self.makers[index])
        return self.values[index]

    def kind(self, op: Any) -> str:
        return tflite.opcode2name(self.model.OperatorCodes(op.OpcodeIndex()).BuiltinCode())

    def constant(self, index: int) -> np.ndarray:
        if index in self.makers:  # DEQUANTIZE or DENSIFY
            return self.constant(self.makers[index].Inputs(0)).astype(np.float32)
        tensor = self.tensors[index]
        values = self.model.Buffers(tensor.Buffer()).DataAsNumpy().view(_TYPES[tensor.Type()])
        shape = tensor.ShapeAsNumpy()
        if tensor.Sparsity() is None:
            return values.reshape(shape)
        last = tensor.Sparsity().DimMetadata(len(shape) - 1)  # compressed sparse rows
        starts = _table(_INDICES[last.ArraySegmentsType()], last.ArraySegments()).ValuesAsNumpy()
        columns = _table(_INDICES[last.ArrayIndicesType()], last.ArrayIndices()).ValuesAsNumpy()
        dense = np.zeros((len(starts) - 1, shape[-1]), values.dtype)
        dense[np.repeat(np.arange(len(dense)), np.diff(starts)), columns] = values
        return dense.reshape(shape)

    def translate(self, op: Any) -> str:
        kind, inputs = self.kind(op), op.InputsAsNumpy()
        source, shape = self.value(inputs[0]), self.tensors[op.Outputs(0)].ShapeAsNumpy().astype(np.int64)
        if kind in ("CONV_2D", "DEPTHWISE_CONV_2D"):
            plain = kind == "CONV_2D"
            options = _table(tflite.Conv2DOptions if plain else tflite.DepthwiseConv2DOptions, op.BuiltinOptions())
            kernel = self.constant(inputs[1]).transpose(_CHANNELS_FIRST if plain else [3, 0, 1, 2])
            window = self.window(op, options, kernel.shape[2:])
            result = self.add(
                "Conv", source, kernel, self.constant(inputs[2]), group=1 if plain else len(kernel), **window
            )
            return self.activated(result, options)
        if kind == "MAX_POOL_2D":
            options = _table(tflite.Pool2DOptions, op.BuiltinOptions())
            return self.add(
                "MaxPool", source, **self.window(op, options, (options.FilterHeight(), options.FilterWidth()))
            )
        if kind == "ADD":
            options = _table(tflite.AddOptions, op.BuiltinOptions())
            return self.activated(self.add("Add", source, self.value(inputs[1])), options)
        if kind == "PAD":
            return self.add("Pad", source, self.constant(inputs[1])[_CHANNELS_FIRST].T.ravel().astype(np.int64))
        if kind == "RESIZE_BILINEAR":
            options = _table(tflite.ResizeBilinearOptions, op.BuiltinOptions())
            centres = "half_pixel" if options.HalfPixelCenters() else "asymmetric"
            size = shape[_CHANNELS_FIRST]
            return self.add("Resize", source, "", "", size, mode="linear", coordinate_transformation_mode=centres)
        if kind == "DEPTH_TO_SPACE":
            options = _table(tflite.DepthToSpaceOptions, op.BuiltinOptions())
            return self.add("DepthToSpace", source, blocksize=options.BlockSize())
        if kind == "RESHAPE":
            return self.add("Reshape", self.add("Transpose", source, perm=_CHANNELS_LAST), shape)
        if kind == "CONCATENATION":
            return self.add("Concat", *map(self.value, inputs), axis=1)
        return self.add({"LOGISTIC": "Sigmoid"}[kind], source)

    def window(self, op: Any, options: Any, kernel: tuple[int, ...]) -> dict[str, list[int]]:
        """A sliding window, with the padding that its output's size implies. TensorFlow pads the end more."""
        strides = np.array([options.StrideH(), options.StrideW()])
        before, after = (self.tensors[i].ShapeAsNumpy()[1:3] for i in (op.Inputs(0), op.Outputs(0)))
        total = np.maximum((after - 1) * strides + kernel - before, 0)
        pads = np.concatenate([total // 2, total - total // 2])
        return {"kernel_shape": list(kernel), "strides": strides.tolist(), "pads": pads.tolist()}

    def activated(self, value: str, options: Any) -> str:
        activation = options.FusedActivationFunction()
        if activation == tflite.ActivationFunctionType.RELU6:
            return self.add("Clip", value, np.array(0, np.float32), np.array(6, np.float32))
        return self.add("Relu", value) if activation == tflite.ActivationFunctionType.RELU else value


def _table(kind: Any, raw: Any) -> Any:
    table = kind()
    table.Init(raw.Bytes, raw.Pos)
    return table
