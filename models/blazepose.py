"""MediaPipe's pose landmark network (Google, Apache-2.0; Bazarevsky et al., 2020), read from its wheel into PyTorch."""

import hashlib
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tflite
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

MODEL = "mediapipe/modules/pose_landmark/pose_landmark_full.tflite"
SHA256 = "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f"
HEAT_MAPS, PRESENCE = 298, 340  # tensors of that file
SIDE = 256
LANDMARKS = 17  # those of the face, shoulders and arms, which show even when the legs do not
LANDMARK_WEIGHT = 4
PRESENCE_WEIGHT = 0.25  # it is high for a car from above too, on which no landmarks are found
SUREST = 8  # log odds

Operator = tflite.BuiltinOperator
OPTIONS = {
    Operator.CONV_2D: tflite.Conv2DOptions,
    Operator.DEPTHWISE_CONV_2D: tflite.DepthwiseConv2DOptions,
    Operator.ADD: tflite.AddOptions,
}


class Step(NamedTuple):
    kind: int
    inputs: list[int]
    relu6: bool
    padding: tuple[int, int]  # before and after, where they differ


class BlazePose(nn.Module):
    """Tensor 0 is the picture, and tensor n + 1 is what step n makes. `convolutions` go by the tensor they make."""

    def __init__(self, wheel: Path) -> None:
        super().__init__()
        with zipfile.ZipFile(wheel) as files:
            model = files.read(MODEL)
        if hashlib.sha256(model).hexdigest() != SHA256:
            sys.exit(f"{wheel} does not hold the network of mediapipe 0.10.21")
        self._model = tflite.Model.GetRootAsModel(model)
        self._graph = self._model.Subgraphs(0)
        operators = map(self._graph.Operators, range(self._graph.OperatorsLength()))
        self._makers = {operator.Outputs(0): operator for operator in operators}
        self._numbers = {self._graph.Inputs(0): 0}
        self.steps: list[Step] = []
        self.convolutions = nn.ModuleDict()
        self._heat_maps, self._presence = self._add(HEAT_MAPS), self._add(PRESENCE)
        self.requires_grad_(False)

    def forward(self, pictures: Tensor) -> list[Tensor]:
        """Every tensor, for RGB from 0 to 1."""
        tensors = [pictures]
        for number, step in enumerate(self.steps, 1):
            made = tensors[step.inputs[0]]
            if step.kind == Operator.ADD:
                made = made + tensors[step.inputs[1]]
            elif step.kind == Operator.RESIZE_BILINEAR:
                made = functional.interpolate(made, scale_factor=2, mode="bilinear")
            elif step.kind == Operator.MAX_POOL_2D:
                made = functional.max_pool2d(made, 2)
            else:
                padded = functional.pad(made, 2 * step.padding) if any(step.padding) else made
                made = self.convolutions[str(number)](padded)
            tensors.append(made.clamp_(0, 6) if step.relu6 else made)
        return tensors

    def odds(self, tensors: list[Tensor], inside: Callable[[int], Tensor]) -> Tensor:
        """The log odds of a person in a box. `inside` says which cells of a map of that side are in it."""
        heat = tensors[self._heat_maps][:, :LANDMARKS]
        heat = heat.masked_fill(~inside(heat.shape[-1])[:, None], -torch.inf)
        presence = tensors[self._presence].flatten().clamp(-SUREST, SUREST)
        return PRESENCE_WEIGHT * presence + LANDMARK_WEIGHT * heat.amax((2, 3)).mean(1)

    def _add(self, tensor: int) -> int:
        """Add the steps that make a tensor of the file, and return its number here."""
        if tensor in self._numbers:
            return self._numbers[tensor]
        operator, kind = self._makers[tensor], self._kind(tensor)
        source, *rest = operator.InputsAsNumpy().tolist()
        options, convolution, padding = OPTIONS[kind]() if kind in OPTIONS else None, None, (0, 0)
        if options:
            options.Init(operator.BuiltinOptions().Bytes, operator.BuiltinOptions().Pos)
        if options and kind != Operator.ADD:
            weights, biases = (torch.tensor(self._constant(self._makers[part].Inputs(0), np.float16)) for part in rest)
            side, stride, groups = weights.shape[1], options.StrideW(), 1 if kind == Operator.CONV_2D else len(biases)
            weights = weights.permute((0, 3, 1, 2) if groups == 1 else (3, 0, 1, 2))
            if options.Padding() == tflite.Padding.SAME:
                padding = (side - stride) // 2, (side - stride + 1) // 2
            elif self._kind(source) == Operator.PAD:
                source, widths = self._makers[source].InputsAsNumpy().tolist()
                padding = tuple(self._constant(widths, np.int32)[1].tolist())
            even = min(padding)
            padding = padding[0] - even, padding[1] - even
            convolution = nn.Conv2d(groups * weights.shape[1], len(biases), side, stride, even, groups=groups)
            convolution.load_state_dict({"weight": weights, "bias": biases})
        inputs = [self._add(part) for part in ([source, *rest] if kind == Operator.ADD else [source])]
        relu6 = options is not None and options.FusedActivationFunction() == tflite.ActivationFunctionType.RELU6
        self.steps.append(Step(kind, inputs, relu6, padding))
        if convolution:
            self.convolutions[str(len(self.steps))] = convolution
        self._numbers[tensor] = len(self.steps)
        return len(self.steps)

    def _kind(self, tensor: int) -> int:
        return self._model.OperatorCodes(self._makers[tensor].OpcodeIndex()).DeprecatedBuiltinCode()

    def _constant(self, tensor: int, kind: type[np.number]) -> NDArray[np.number]:
        stored = self._graph.Tensors(tensor)
        return self._model.Buffers(stored.Buffer()).DataAsNumpy().view(kind).reshape(stored.ShapeAsNumpy())
