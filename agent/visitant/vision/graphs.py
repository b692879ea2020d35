"""Turns published ONNX files into the graphs that we run.

Every prepared graph takes a batch of 8-bit BGR images, height x width x 3, so that conversion happens
inside it (on the GPU where there is one), and gives 32-bit floats.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from visitant.vision.detector import STRIDES
from visitant.vision.manifest import EmbedderFile

CUDA_OPSET = 17
"""CUDA kernels lag behind new opsets, and an operator without one silently runs on the CPU."""
_UNCHANGED = {
    *("Add", "BatchNormalization", "Cast", "Concat", "Conv", "Div", "Flatten", "Gather", "Gemm", "Identity"),
    *("MaxPool", "Mul", "PRelu", "Relu", "Reshape", "Resize", "Sigmoid", "Sub", "Transpose"),
}
"""Operators that later opsets only added to."""


class Graph:
    """An ONNX graph as a list of nodes and a dictionary of weights, which are easy to edit."""

    def __init__(self, path: Path) -> None:
        model = onnx.load(path)
        self.opsets = list(model.opset_import)
        self.weights: dict[str, NDArray[Any]] = {
            tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer
        }
        self.outputs = list(model.graph.output)
        self.nodes = [node for node in model.graph.node if not self._fold(node)]
        fed = {name for node in self.nodes for name in node.input} - self.weights.keys()
        self.inputs = [value for value in model.graph.input if value.name in fed]

    def _fold(self, node: onnx.NodeProto) -> bool:
        """Compute a node now if it only unpacks stored weights."""
        if not all(name in self.weights for name in node.input):
            return False
        given = [self.weights[name] for name in node.input]
        options = {option.name: helper.get_attribute_value(option) for option in node.attribute}
        if node.op_type == "Constant" and "value" in options:
            value = numpy_helper.to_array(options["value"])
        elif node.op_type == "Reshape":
            value = given[0].reshape(given[1])
        elif node.op_type == "DequantizeLinear" and options.get("block_size"):
            axis = options.get("axis", 1)
            block = np.arange(given[0].shape[axis]) // options["block_size"]
            zero = given[2].take(block, axis) if len(given) > 2 else 0
            value = (given[0].astype(np.float32) - zero) * given[1].take(block, axis)
        else:
            return False
        self.weights[node.output[0]] = value
        return True

    def add(self, kind: str, *inputs: str | NDArray[Any], output: str = "", **options: Any) -> str:
        """Append a node, and return the name of its output."""
        names = []
        for given in inputs:
            names.append(given if isinstance(given, str) else f"visitant_weight_{len(self.weights)}")
            if not isinstance(given, str):
                self.weights[names[-1]] = given
        output = output or f"visitant_{kind}_{len(self.nodes)}_{len(self.weights)}"
        self.nodes.append(helper.make_node(kind, names, [output], **options))
        return output

    def model(self) -> onnx.ModelProto:
        used = {name for node in self.nodes for name in node.input}
        weights = [
            numpy_helper.from_array(value, name) for name, value in self.weights.items() if name in used
        ]
        graph = helper.make_graph(self.nodes, "visitant", self.inputs, self.outputs, weights)
        return helper.make_model(graph, opset_imports=self.opsets, ir_version=10)


def detector(path: Path, half: bool) -> onnx.ModelProto:
    """Outputs each anchor's squared score, and its box and five landmarks as 14 offsets."""
    graph = Graph(path)
    _take_images(graph, ["height", "width"], half)
    for node in graph.nodes:
        if node.op_type == "Reshape":  # these fix the batch at one; 0 keeps what comes in
            graph.weights[node.input[1]] = np.array([0, -1, graph.weights[node.input[1]][-1]])
    cls, obj, bbox, kps = (
        graph.add("Concat", *(f"{head}_{stride}" for stride in STRIDES), axis=1)
        for head in ("cls", "obj", "bbox", "kps")
    )
    return _give(graph, half, graph.add("Mul", cls, obj), graph.add("Concat", bbox, kps, axis=2))


def embedder(path: Path, file: EmbedderFile, half: bool) -> onnx.ModelProto:
    graph = Graph(path)
    _take_images(graph, [112, 112], half, file)
    _drop_dropout(graph)
    if not half:
        _replace_prelu(graph)
    return _give(graph, half, graph.outputs[0].name)


def _take_images(
    graph: Graph, size: list[str] | list[int], half: bool, file: EmbedderFile | None = None
) -> None:
    body, graph.nodes = graph.nodes, []
    images = graph.add("Cast", "images", to=TensorProto.FLOAT16 if half else TensorProto.FLOAT)
    images = graph.add("Transpose", images, perm=[0, 3, 1, 2])
    if file and file.channels == "rgb":
        images = graph.add("Gather", images, np.array([2, 1, 0]), axis=1)
    if file and (file.mean, file.std) != (0, 1):
        images = graph.add("Sub", images, np.array(file.mean, np.float32))
        graph.add("Div", images, np.array(file.std, np.float32))
    graph.nodes[-1].output[0] = graph.inputs[0].name
    graph.nodes += body
    graph.inputs = [helper.make_tensor_value_info("images", TensorProto.UINT8, ["batch", *size, 3])]


def _give(graph: Graph, half: bool, *results: str) -> onnx.ModelProto:
    names = [graph.add("Cast", result, to=TensorProto.FLOAT) for result in results]
    graph.outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in names]
    if half:
        _fold_batch_norm(graph)
        if {node.op_type for node in graph.nodes} <= _UNCHANGED and graph.opsets[0].version > CUDA_OPSET:
            graph.opsets = [helper.make_opsetid("", CUDA_OPSET)]
        scales = {name for node in graph.nodes if node.op_type == "Resize" for name in node.input[1:]}
        for name, value in graph.weights.items():
            if value.dtype == np.float32 and name not in scales:
                graph.weights[name] = value.astype(np.float16)
    return graph.model()


def _drop_dropout(graph: Graph) -> None:
    for node in graph.nodes:
        if node.op_type == "Dropout":
            node.CopyFrom(helper.make_node("Identity", node.input[:1], node.output[:1]))


def _fold_batch_norm(graph: Graph) -> None:
    """Work each one out as a scale and a shift, since its tiny variances would underflow in 16 bits."""
    for node in graph.nodes:
        if node.op_type == "BatchNormalization":
            gamma, beta, mean, variance = (graph.weights[name] for name in node.input[1:])
            epsilon = next((option.f for option in node.attribute if option.name == "epsilon"), 1e-5)
            scale = gamma / np.sqrt(variance + epsilon)
            values = scale, beta - mean * scale, np.zeros_like(mean), np.full_like(variance, 1 - epsilon)
            graph.weights.update(zip(node.input[1:], values, strict=True))


def _replace_prelu(graph: Graph) -> None:
    """PRelu(x) = x + (1 - a) Relu(-x), as depthwise convolutions that stay in the fast CPU layout."""
    body, graph.nodes = graph.nodes, []
    for node in body:
        slopes = graph.weights.get(node.input[1]) if node.op_type == "PRelu" else None
        if slopes is None or slopes.ndim < 3 or slopes.size == 1:
            graph.nodes.append(node)
            continue
        slopes = slopes.reshape(-1, 1, 1, 1)
        options: dict[str, Any] = {"group": len(slopes), "kernel_shape": [1, 1]}
        negative = graph.add("Relu", graph.add("Conv", node.input[0], -np.ones_like(slopes), **options))
        scaled = graph.add("Conv", negative, 1 - slopes, **options)
        graph.add("Add", scaled, node.input[0], output=node.output[0])
