"""Make the person classifier from BlazePose, and write it as the core reads it.

python models/fit_classifier.py MEDIAPIPE_WHEEL PICTURES python/edgegait/tracking/classifier.npz

BlazePose's first blocks cost most and know least, so a small stem learns to make their output from a picture of half
the size. Its later blocks are kept, less their weakest channels. A small head learns to give its odds.
"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from blazepose import BlazePose, Operator
from classifier_examples import INPUTS, Examples, cells_in, network_inputs
from network import INPUT_ONE, QUAD, Network, Operation
from quantise import by_channel, quantised
from torch import Tensor, nn
from torch.nn import functional

FIRST, LAST = 13, 54  # BlazePose's tensors between which its blocks are kept
KEPT = 0.7  # of each block's inner channels
RIDGE = 0.05  # holds weights to BlazePose's own, where the examples say little
CHUNK = 8  # examples at a time
# As in the core's classifier.cpp.
BOX_SLACK, ODDS_PER_UNIT = 0.06, 4


class Lessons(NamedTuple):
    inputs: Tensor  # in the core's levels
    boxes: Tensor
    odds: Tensor
    first: Tensor  # BlazePose's tensor of that number


def lessons_from(teacher: BlazePose, examples: Examples, count: int) -> Lessons:
    parts = []
    for _ in range(count // CHUNK):
        squares, boxes = examples.batch(CHUNK)
        tensors = teacher(squares.contiguous(memory_format=torch.channels_last))
        odds = teacher.odds(tensors, lambda cells, boxes=boxes: cells_in(boxes, cells, BOX_SLACK))
        parts.append(((network_inputs(squares) * INPUT_ONE).to(torch.int8), boxes, odds, tensors[FIRST].half()))
    return Lessons(*map(torch.cat, zip(*parts, strict=True)))


def in_chunks(function: Callable[[Tensor], Tensor], inputs: Tensor) -> Tensor:
    with torch.no_grad():
        return torch.cat([function(part.contiguous(memory_format=torch.channels_last)) for part in inputs.split(CHUNK)])


def train(network: Network, after: int, losses: Iterator[Tensor], steps: int) -> None:
    """Only the layers `after` that tensor learn."""
    weights, biases = ([own[key] for key in own if int(key) > after] for own in (network.weights, network.biases))
    optimisers = [torch.optim.Muon(weights, 0.01, weight_decay=0.01), torch.optim.Adam(biases, 0.003)]
    schedules = [torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.005, steps) for optimiser in optimisers]
    for _, loss in zip(range(steps), losses, strict=False):
        network.zero_grad()
        loss.backward()
        for stepper in *optimisers, *schedules:
            stepper.step()


def with_stem(lessons: Lessons, steps: int) -> Network:
    network = Network(INPUTS)
    network.convolve(48, 3)
    network.convolve(24)
    network.convolve(48, 3)
    network.convolve_groups(3)
    network.convolve(64)
    last = str(network.convolve(lessons.first.shape[1], rectified=False))
    spread, mean = torch.std_mean(lessons.first[:1000].float(), (0, 2, 3), keepdim=True)

    def losses() -> Iterator[Tensor]:
        while True:
            chosen = torch.randint(len(lessons.inputs), (CHUNK,))
            made = network((lessons.inputs[chosen] / INPUT_ONE).contiguous(memory_format=torch.channels_last))
            yield functional.mse_loss(made, (lessons.first[chosen] - mean) / spread)

    train(network, 0, losses(), steps)
    network.weights[last].data *= spread.view(-1, 1)
    network.biases[last].data = network.biases[last].data * spread.flatten() + mean.flatten()
    return network


def inherit_block(
    network: Network, teacher: BlazePose, start: int, mine: Tensor, theirs: Tensor
) -> tuple[int, Tensor, Tensor]:
    """Append the teacher's inverted residual block after `start`, of which `mine` and `theirs` are samples.

    Its projection is refitted by least squares, to make up for the channels that go and for the errors so far. The
    result is the teacher's tensor that the block makes, and both networks' samples of it.
    """
    expand, spatial, project = (teacher.convolutions[str(start + step)] for step in (1, 2, 3))
    is_residual, skip = teacher.steps[start + 3].kind == Operator.ADD, len(network.layers)

    def inside(maps: Tensor) -> Tensor:
        return spatial(expand(maps).clamp(0, 6)).clamp(0, 6)

    def append(tensor: int, weights: Tensor, biases: Tensor) -> None:
        network.weights[str(tensor)].data, network.biases[str(tensor)].data = weights.flatten(1).contiguous(), biases
        if network.layers[-1].rectified:
            network.ceilings[str(tensor)] = nn.Parameter(torch.full_like(biases, 6), requires_grad=False)

    outward = project.weight.flatten(1)
    theirs = in_chunks(lambda maps: project(inside(maps)) + (maps if is_residual else 0), theirs)
    spreads = by_channel(in_chunks(inside, mine[:128])).std(1)
    worth = (outward * spreads / by_channel(theirs[:128]).std(1)[:, None]).norm(dim=0)
    kept = worth.argsort(descending=True)[: round(KEPT * len(worth) / QUAD) * QUAD]
    append(network.convolve(len(kept)), expand.weight[kept], expand.bias[kept])
    own = torch.eye(QUAD).repeat(len(kept) // QUAD, 1)[..., None, None]
    append(network.convolve_groups(spatial.kernel_size[0]), own * spatial.weight[kept], spatial.bias[kept])
    if spatial.stride[0] == 2:
        network.halve(Operation.SUBSAMPLE)

    seen = by_channel(in_chunks(lambda maps: network(maps, after=skip), mine))
    wanted = by_channel(theirs - mine if is_residual else theirs)
    mean = seen.mean(1, keepdim=True)
    seen -= mean
    covariance = (seen @ seen.T).double()
    ridge = torch.diag(RIDGE * covariance.diagonal() + 1e-3)
    change = torch.linalg.solve(covariance + ridge, (seen @ (wanted - outward[:, kept] @ seen).T).double())
    weights = outward[:, kept] + change.T.float()
    append(network.convolve(len(weights), rectified=False), weights, wanted.mean(1) - weights @ mean[:, 0])
    if is_residual:
        network.add_to(skip, rectified=False)
    return start + 3 + is_residual, in_chunks(lambda maps: network(maps, after=skip), mine), theirs


def add_body(network: Network, teacher: BlazePose, lessons: Lessons) -> None:
    count = len(lessons.inputs) // 20 + CHUNK
    start, mine, theirs = FIRST, in_chunks(network, lessons.inputs[:count] / INPUT_ONE), lessons.first[:count].float()
    while start < LAST:
        start, mine, theirs = inherit_block(network, teacher, start, mine, theirs)


def odds_of(cells: Tensor, boxes: Tensor) -> Tensor:
    inside = cells_in(boxes, cells.shape[-1], BOX_SLACK)
    return ODDS_PER_UNIT * (cells[:, 0].clamp(-4, 4) * inside).sum((1, 2)) / inside.sum((1, 2))


def add_head(network: Network, lessons: Lessons, steps: int) -> None:
    features = in_chunks(lambda levels: network(levels / INPUT_ONE), lessons.inputs)
    spread, mean = torch.std_mean(features, (0, 2, 3), keepdim=True)
    body, first = len(network.layers), str(network.convolve(96))
    network.convolve_groups(3)
    network.convolve(QUAD, rectified=False)

    def losses() -> Iterator[Tensor]:
        while True:
            chosen = torch.randint(len(features), (8 * CHUNK,))
            odds = odds_of(network((features[chosen] - mean) / spread, after=body), lessons.boxes[chosen])
            yield functional.smooth_l1_loss(odds, lessons.odds[chosen].clamp(-8, 12))

    train(network, body, losses(), steps)
    network.weights[first].data /= spread.flatten()
    network.biases[first].data -= network.weights[first].data @ mean.flatten()


def main(command_line: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("wheel", type=Path, help="mediapipe 0.10.21, for any platform")
    parser.add_argument("pictures", type=Path, help="a folder of photographs, and of things on transparent ground")
    parser.add_argument("out", type=Path)
    parser.add_argument("--examples", type=int, default=10000)
    arguments = parser.parse_args(command_line)
    torch.manual_seed(0)
    teacher, count = BlazePose(arguments.wheel), arguments.examples
    lessons = lessons_from(teacher, Examples(arguments.pictures, count // 10), count)
    network = with_stem(lessons, count * 3 // 5)
    add_body(network, teacher, lessons)
    add_head(network, lessons, count // 16)
    np.savez_compressed(arguments.out, **quantised(network, lessons.inputs[:128] / INPUT_ONE))


if __name__ == "__main__":
    main()
