"""A network as a table of layers, which PyTorch fits here in floating point and the core's nn/network.hpp runs."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

QUAD = 4  # channels that the core keeps together, and the size of a grouped convolution's groups
INPUT_ONE = 32  # levels of the core's inputs that stand for one


class Operation(IntEnum):
    CONVOLUTION = 0
    GROUPED = 1
    ADD = 2
    MAX_POOL = 3
    SUBSAMPLE = 4


class Layer(NamedTuple):
    """Tensor 0 is the input, and tensor n + 1 is what layer n makes."""

    operation: Operation
    input: int
    channels: int
    side: int = 1
    dilation: int = 1
    rectified: bool = False
    addend: int = 0  # what `ADD` adds: a convolution's output, of the input's size or half of it

    @property
    def is_convolution(self) -> bool:
        return self.operation in (Operation.CONVOLUTION, Operation.GROUPED)


class Network(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.layers: list[Layer] = []
        self.channels = [inputs]
        self.weights = nn.ParameterDict()  # by tensor; each is a matrix, which is what the Muon optimiser takes
        self.biases = nn.ParameterDict()
        self.ceilings = nn.ParameterDict()  # of those rectified layers that have one for each channel

    def convolve(self, channels: int, side: int = 1, dilation: int = 1, *, rectified: bool = True) -> int:
        """Like the other ways to add a layer, it reads the last tensor, and returns the number of the one it makes."""
        return self._append(Layer(Operation.CONVOLUTION, len(self.layers), channels, side, dilation, rectified))

    def convolve_groups(self, side: int) -> int:
        return self._append(Layer(Operation.GROUPED, len(self.layers), self.channels[-1], side, rectified=True))

    def add_to(self, skip: int, *, rectified: bool) -> int:
        return self._append(Layer(Operation.ADD, skip, self.channels[-1], rectified=rectified, addend=len(self.layers)))

    def halve(self, operation: Operation) -> int:
        return self._append(Layer(operation, len(self.layers), self.channels[-1]))

    def _append(self, layer: Layer) -> int:
        self.layers.append(layer)
        self.channels.append(layer.channels)
        if layer.is_convolution:
            inputs = QUAD if layer.operation == Operation.GROUPED else self.channels[layer.input]
            weights = nn.init.kaiming_normal_(torch.empty(layer.channels, inputs * layer.side**2), 0.6)
            self.weights[str(len(self.layers))] = nn.Parameter(weights)
            self.biases[str(len(self.layers))] = nn.Parameter(torch.zeros(layer.channels))
        return len(self.layers)

    def sums(self, tensor: int, inputs: Tensor) -> Tensor:
        """A convolution's outputs, before they are rectified."""
        return convolved(self.layers[tensor - 1], inputs, self.weights[str(tensor)], self.biases[str(tensor)])

    def forward(self, inputs: Tensor, after: int = 0) -> Tensor:
        """The last tensor, from the one of that number."""
        return self.tensors(inputs, after)[-1]

    def tensors(self, inputs: Tensor, after: int = 0) -> list[Tensor]:
        tensors = [inputs] * (after + 1)
        for tensor, layer in enumerate(self.layers[after:], after + 1):
            made = self.sums(tensor, tensors[layer.input]) if layer.is_convolution else rearranged(layer, tensors)
            made = made.relu() if layer.rectified else made
            if str(tensor) in self.ceilings:
                made = made.clamp(max=self.ceilings[str(tensor)].to(made.dtype)[:, None, None])
            tensors.append(made)
        return tensors


def convolved(layer: Layer, inputs: Tensor, weights: Tensor, biases: Tensor | None = None) -> Tensor:
    kernels = weights.view(layer.channels, -1, layer.side, layer.side)
    groups = inputs.shape[1] // kernels.shape[1]
    return functional.conv2d(inputs, kernels, biases, 1, layer.side // 2 * layer.dilation, layer.dilation, groups)


def rearranged(layer: Layer, tensors: Sequence[Tensor]) -> Tensor:
    """What a layer with no weights makes."""
    inputs = tensors[layer.input]
    if layer.operation == Operation.ADD:
        addend = tensors[layer.addend]
        return inputs + (addend if addend.shape == inputs.shape else functional.interpolate(addend, scale_factor=2))
    return functional.max_pool2d(inputs, 2 if layer.operation == Operation.MAX_POOL else 1, 2)
