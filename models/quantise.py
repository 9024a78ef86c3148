"""A fitted network in the core's integers: tensors of 7 bits, weights of 8, and sums that wrap at 16.

Each channel's range is taken from sample inputs. Layers are rounded in order, each on the outputs of those already
rounded, and each weight's error is passed on to the weights that are left (GPTQ; Frantar et al., 2023).
"""

from typing import NamedTuple

import numpy as np
import torch
from network import INPUT_ONE, QUAD, Layer, Network, Operation, convolved, rearranged
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

INPUT_ZERO, OUTPUT_ONE = 64, 32  # as in nn/network.hpp
HIGHEST = 127
SCALE_ONE, LARGEST_SCALE = 32768, 16383
HEADROOM = 1.3  # times the largest sum seen, before one would wrap
CLIPPED = 2e-5  # the share of a channel's values that may fall outside its range
DAMPING = 0.02


class Coding(NamedTuple):
    """A channel's value is `step` times its level less `zero`. Both are (channels, 1, 1)."""

    step: Tensor
    zero: Tensor


def by_channel(maps: Tensor) -> Tensor:
    return maps.transpose(0, 1).flatten(1)


def codings(network: Network, tensors: list[Tensor]) -> dict[int, Coding]:
    """Tensors that are added up or halved keep the coding of the convolution that they come from."""
    origins = list(range(len(tensors)))
    for tensor, layer in enumerate(network.layers, 1):
        origins[tensor] = tensor if layer.is_convolution else origins[layer.input]
    ones = torch.ones(network.channels[0], 1, 1)
    found = {0: Coding(ones / INPUT_ONE, ones * INPUT_ZERO)}
    for tensor, origin in enumerate(origins[1:], 1):
        if origin == tensor:
            values = torch.cat(
                [by_channel(maps) for maps, its in zip(tensors, origins, strict=True) if its == origin], 1
            )
            count = 1 + int(CLIPPED * values.shape[1])
            high, low = ((sign * values).topk(count).values[:, -1, None, None].relu() for sign in (1, -1))
            step = (high + low).clamp(min=0.05 * (high + low).mean()) / HIGHEST
            found[tensor] = Coding(step, (low / step).round())
        found[tensor] = found[origin]
    for layer in network.layers:
        if layer.operation == Operation.ADD:
            found[layer.addend] = Coding(found[layer.input].step, torch.zeros(layer.channels, 1, 1))
    found[len(network.layers)] = Coding(torch.full((QUAD, 1, 1), 1 / OUTPUT_ONE), torch.zeros(QUAD, 1, 1))
    return found


def rounded(layer: Layer, weights: Tensor, levels: Tensor) -> Tensor:
    reach = layer.side // 2 * layer.dilation
    groups = levels.shape[1] * layer.side**2 // weights.shape[1]
    patches = functional.unfold(levels[:64], layer.side, layer.dilation, reach)
    patches = by_channel(patches).view(groups, weights.shape[1], -1)
    patches = patches - patches.mean(2, keepdim=True)
    covariance = (patches @ patches.mT).double() / patches.shape[2]
    damping = DAMPING * covariance.diagonal(0, 1, 2).mean(1)[:, None, None] + 1e-3
    factor = torch.linalg.cholesky((covariance + damping * torch.eye(weights.shape[1])).inverse(), upper=True)
    left = weights.double().view(groups, -1, weights.shape[1]).clone()
    for column in range(weights.shape[1]):
        error = left[..., column, None] - left[..., column, None].round().clamp(-HIGHEST, HIGHEST)
        left[..., column:] -= error * factor[:, None, column, column:] / factor[:, None, column, column, None]
    return left.round().float().view_as(weights)


def quantised_convolution(
    layer: Layer, weights: Tensor, wanted: Tensor, levels: Tensor, zero: Tensor
) -> tuple[NDArray[np.int32], Tensor]:
    """Its parameters and its outputs. `weights` take the input's `levels`, less `zero`, to the `wanted` levels."""
    largest = torch.maximum(by_channel(wanted).abs().amax(1) * HEADROOM, weights.abs().amax(1) * SCALE_ONE / HIGHEST)
    scales = largest.ceil().clamp(1, LARGEST_SCALE)
    whole = rounded(layer, weights * SCALE_ONE / scales[:, None], levels - zero)
    sums = convolved(layer, levels - zero, whole)
    biases = ((by_channel(wanted).mean(1) + 0.5) * SCALE_ONE / scales - by_channel(sums).mean(1)).round()
    outputs = ((sums + biases[:, None, None]) * scales[:, None, None] / SCALE_ONE).floor()
    biases -= convolved(layer, zero.expand(-1, 2 * QUAD, 2 * QUAD)[None], whole)[0, :, QUAD, QUAD]
    return packed(layer, whole, biases, scales), outputs


def packed(layer: Layer, weights: Tensor, biases: Tensor, scales: Tensor) -> NDArray[np.int32]:
    """Whole numbers, laid out as nn/kernel.hpp says. A bias may wrap, as the sums do."""
    heads = torch.stack([biases, scales]).view(2, -1, QUAD)[..., [0, 2, 1, 3]].transpose(0, 1).flatten(1)
    taps = weights.view(layer.channels // QUAD, QUAD, -1, QUAD, layer.side**2).permute(0, 2, 4, 1, 3).flatten(1)
    words = [part.long().numpy().astype(kind, order="C").view("<i4") for part, kind in ((heads, "<i2"), (taps, "i1"))]
    return np.concatenate(words, axis=1).ravel()


def arrays_for_core(network: Network, parameters: list[NDArray[np.int32]]) -> dict[str, NDArray[np.int32]]:
    table = [
        [
            layer.operation,
            layer.input,
            network.channels[layer.input],
            layer.channels,
            layer.side,
            layer.dilation,
            layer.addend,
        ]
        for layer in network.layers
    ]
    return {"layers": np.array(table, np.int32), "parameters": np.concatenate(parameters)}


@torch.no_grad()
def quantised(network: Network, samples: Tensor) -> dict[str, NDArray[np.int32]]:
    """The arrays that the core's Network takes. Only the input and rectified tensors may be padded."""
    tensors = network.tensors(samples)
    coding = codings(network, tensors)
    wide = {len(network.layers), *(layer.addend for layer in network.layers if layer.operation == Operation.ADD)}
    levels, parameters = [tensors[0] * INPUT_ONE + INPUT_ZERO], []
    for tensor, layer in enumerate(network.layers, 1):
        if layer.is_convolution:
            (step_in, zero_in), (step, zero) = coding[layer.input], coding[tensor]
            weights = network.weights[str(tensor)].view(layer.channels, -1, layer.side**2)
            steps_in = step_in.view(-1, weights.shape[1], 1)
            weights = weights * steps_in.repeat_interleave(layer.channels // len(steps_in), 0) / step
            wanted = network.sums(tensor, tensors[layer.input]) / step + zero
            words, made = quantised_convolution(layer, weights.flatten(1), wanted, levels[layer.input], zero_in)
            parameters.append(words)
        else:
            made = rearranged(layer, levels)
        levels.append(made.clamp(-HIGHEST - 1 if tensor in wide else 0, HIGHEST))
    return arrays_for_core(network, parameters)
