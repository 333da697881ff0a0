"""Builds DINOv2-small as an ONNX graph in int8, since its maker publishes only the weights."""

from collections.abc import Mapping
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

LAYERS, WIDTH, HEADS, PATCH = 12, 384, 6, 14
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_LEVELS = 63
"""Weights use 7 bits: with all 8, the sums overflow on x86 processors that lack VNNI."""

Weights = Mapping[str, NDArray[Any]]


def build_graph(weights: Weights, side: int) -> ModelProto:
    """A model from `pixels`, a square of RGB bytes, to its `embedding`."""
    graph = _GraphBuilder(weights)
    tokens = graph.patches("pixels", side)
    for number in range(LAYERS):
        tokens = graph.layer(tokens, f"encoder.layer.{number}")
    first = graph.node("Gather", graph.norm(tokens, "layernorm"), np.array(0))
    graph.nodes.append(helper.make_node("Identity", [first], ["embedding"]))
    whole = helper.make_graph(
        graph.nodes,
        "dinov2-small",
        [helper.make_tensor_value_info("pixels", TensorProto.UINT8, [side, side, 3])],
        [helper.make_tensor_value_info("embedding", TensorProto.FLOAT, [WIDTH])],
        graph.constants,
    )
    return helper.make_model(whole, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)


class _GraphBuilder:
    """Collects a graph's nodes. Each method adds some, and returns the name of their output."""

    def __init__(self, weights: Weights) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._weights = weights

    def node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def patches(self, pixels: str, side: int) -> str:
        """The class token, and a token for each patch of the picture."""
        weights, across = self._weights, side // PATCH
        x = self.node("Cast", pixels, to=TensorProto.FLOAT)
        x = self.node("Sub", x, 255 * np.array(_MEAN, np.float32))
        x = self.node("Div", x, 255 * np.array(_DEVIATION, np.float32))
        x = self.node("Reshape", x, np.array([across, PATCH, across, PATCH, 3]))
        x = self.node("Transpose", x, perm=[0, 2, 4, 1, 3])
        x = self.node("Reshape", x, np.array([across**2, -1]))
        projection = "embeddings.patch_embeddings.projection"
        x = self.node("MatMul", x, weights[f"{projection}.weight"].reshape(WIDTH, -1).T)
        x = self.node("Add", x, weights[f"{projection}.bias"])
        x = self.node("Concat", weights["embeddings.cls_token"][0], x, axis=0)
        return self.node("Add", x, _positions(weights["embeddings.position_embeddings"][0], across))

    def layer(self, x: str, name: str) -> str:
        attended = self._attention(self.norm(x, f"{name}.norm1"), f"{name}.attention")
        x = self._add_scaled(x, attended, f"{name}.layer_scale1")
        hidden = self.node("Gelu", self._linear(self.norm(x, f"{name}.norm2"), f"{name}.mlp.fc1"))
        return self._add_scaled(x, self._linear(hidden, f"{name}.mlp.fc2"), f"{name}.layer_scale2")

    def norm(self, x: str, name: str) -> str:
        scale, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return self.node("LayerNormalization", x, scale, bias, epsilon=1e-6)

    def _attention(self, x: str, name: str) -> str:
        def heads(part: str, order: list[int]) -> str:
            projected = self._linear(x, f"{name}.attention.{part}")
            split = self.node("Reshape", projected, np.array([-1, HEADS, WIDTH // HEADS]))
            return self.node("Transpose", split, perm=order)

        scores = self.node("MatMul", heads("query", [1, 0, 2]), heads("key", [1, 2, 0]))
        scores = self.node("Mul", scores, np.array((WIDTH / HEADS) ** -0.5, np.float32))
        mixed = self.node("MatMul", self.node("Softmax", scores), heads("value", [1, 0, 2]))
        mixed = self.node("Transpose", mixed, perm=[1, 0, 2])
        joined = self.node("Reshape", mixed, np.array([-1, WIDTH]))
        return self._linear(joined, f"{name}.output.dense")

    def _add_scaled(self, x: str, change: str, name: str) -> str:
        return self.node("Add", x, self.node("Mul", change, self._weights[f"{name}.lambda1"]))

    def _linear(self, x: str, name: str) -> str:
        """A dense layer in integers, with a scale for each output."""
        matrix = self._weights[f"{name}.weight"].T
        scales = (np.abs(matrix).max(axis=0).clip(1e-12) / _LEVELS).astype(np.float32)
        levels, scale, zero = (f"{name}.input.{part}" for part in ("levels", "scale", "zero"))
        self.nodes.append(helper.make_node("DynamicQuantizeLinear", [x], [levels, scale, zero]))
        x = self.node("MatMulInteger", levels, np.round(matrix / scales).astype(np.int8), zero)
        x = self.node("Cast", x, to=TensorProto.FLOAT)
        x = self.node("Mul", x, self.node("Mul", scale, scales))
        return self.node("Add", x, self._weights[f"{name}.bias"])

    def _constant(self, array: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name


def _positions(trained: NDArray[Any], across: int) -> NDArray[Any]:
    """The position embeddings, resampled from the larger picture that the model was trained on."""
    side = round((len(trained) - 1) ** 0.5)
    grid = trained[1:].reshape(side, side, WIDTH)
    resampled = cv2.resize(grid, (across, across), interpolation=cv2.INTER_CUBIC)
    return np.concatenate([trained[:1], resampled.reshape(-1, WIDTH)])
