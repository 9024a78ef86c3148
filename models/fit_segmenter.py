"""Fit the segmenter's network on drawn examples alone, and write the parameters that the core reads.

python models/fit_segmenter.py python/edgegait/tracking/segmenter.npz
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from network import INPUT_ONE as ONE
from network import QUAD, Network, Operation, convolved
from numpy.typing import NDArray
from quantise import HIGHEST, INPUT_ZERO, SCALE_ONE, arrays_for_core, packed
from segmenter_examples import HEIGHT, POSES, WIDTH, examples_of_one_person
from torch import nn
from torch.nn import functional

INPUTS = 12
WEIGHT_ONE = 64  # every tensor is fitted in the input's steps, and every weight in these
CEILING, HEAVIEST = HIGHEST / ONE, HIGHEST / WEIGHT_ONE  # what the core's integers hold
SAFE_SUM = 11.0  # 16-bit sums wrap at 16
BATCH = 24


class UNet(Network):
    """Three scales, with dilated convolutions at the coarsest, and additive skip connections."""

    def __init__(self) -> None:
        super().__init__(INPUTS)
        full = self.convolve(12, 3)
        self.halve(Operation.MAX_POOL)
        self.convolve(16, 3)
        half = self.convolve(16, 3)
        self.halve(Operation.MAX_POOL)
        for dilation in 1, 2, 4:
            self.convolve(24, 3, dilation)
        for skip, channels in (half, 16), (full, 8):
            self.convolve(self.channels[skip], rectified=False)
            self.add_to(skip, rectified=True)
            self.convolve(channels, 3)
        self.convolve(QUAD, rectified=False)
        for tensor, layer in enumerate(self.layers, 1):
            if layer.rectified:
                self.ceilings[str(tensor)] = nn.Parameter(torch.tensor([CEILING]), requires_grad=False)
        self.rounded = False  # the weights, as the core will round them
        self.last_sums: dict[int, torch.Tensor] = {}

    def sums(self, tensor: int, inputs: torch.Tensor) -> torch.Tensor:
        weights = self.weights[str(tensor)]
        if self.rounded:
            weights = weights + ((weights * WEIGHT_ONE).round() / WEIGHT_ONE - weights).detach()
        self.last_sums[tensor] = convolved(self.layers[tensor - 1], inputs, weights, self.biases[str(tensor)])
        return self.last_sums[tensor]

    def overflow(self) -> torch.Tensor:
        """By how much the last sums came near wrapping."""
        return sum(functional.softshrink(sums, SAFE_SUM).square().mean().float() for sums in self.last_sums.values())

    @torch.no_grad()
    def for_core(self) -> dict[str, NDArray[np.int32]]:
        parts = []
        for tensor, weights in self.weights.items():
            steps = (weights * WEIGHT_ONE).round()
            offset = 0 if parts else INPUT_ZERO * steps.sum(1)
            biases = (self.biases[tensor] * ONE * WEIGHT_ONE + WEIGHT_ONE / 2 - offset).round()
            scales = torch.full_like(biases, SCALE_ONE / WEIGHT_ONE)
            parts.append(packed(self.layers[int(tensor) - 1], steps, biases, scales))
        return arrays_for_core(self, parts)


def draw(people: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Inputs, and the cover of each place's four pixels, with channels last."""
    inputs = np.empty((people * POSES, HEIGHT // 2, WIDTH // 2, INPUTS), np.int8)
    covers = np.empty((people * POSES, HEIGHT // 2, WIDTH // 2, 4), np.uint8)
    for seed in range(people):
        for number, (seen, cover) in enumerate(examples_of_one_person(seed), seed * POSES):
            inputs[number] = seen
            covers[number] = cover.reshape(HEIGHT // 2, 2, WIDTH // 2, 2).swapaxes(1, 2).reshape(covers.shape[1:])
    return torch.from_numpy(inputs), torch.from_numpy(covers)


def batch_of(rng: np.random.Generator, inputs: torch.Tensor, covers: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """A window of any size, as regions are, perhaps mirrored."""
    chosen = torch.from_numpy(rng.integers(len(inputs), size=BATCH))
    rows, columns = int(rng.choice([52, 60, 68])), int(rng.choice([28, 36, 44]))
    top, left = int(rng.integers(HEIGHT // 2 - rows + 1)), int(rng.integers(WIDTH // 2 - columns + 1))
    seen, cover = (part[:, top : top + rows, left : left + columns][chosen] for part in (inputs, covers))
    if rng.random() < 0.5:
        seen, cover = seen.flip(2)[..., [1, 0, 3, 2, 5, 4, 7, 6, 8, 9, 10, 11]], cover.flip(2)[..., [1, 0, 3, 2]]
    bottom, right = np.subtract((rows, columns), rng.integers(4, size=2))
    for part in seen, cover:  # the core pads a region with zeros
        part[:, bottom:] = 0
        part[:, :, right:] = 0
    return seen.permute(0, 3, 1, 2) / ONE, cover.permute(0, 3, 1, 2) / 255


def fit(network: UNet, inputs: torch.Tensor, covers: torch.Tensor, steps: int, rate: float, out: Path) -> None:
    rng = np.random.default_rng(0)
    optimisers = [
        torch.optim.Muon(network.weights.values(), rate, weight_decay=0.02),
        torch.optim.Adam(network.biases.values(), rate / 4, fused=True),
    ]
    schedules = [torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.01, steps) for optimiser in optimisers]
    losses = []
    for step in range(1, steps + 1):
        network.rounded = step > 0.7 * steps
        seen, cover = batch_of(rng, inputs, covers)
        with torch.autocast("cpu", torch.bfloat16):
            odds = network(seen)
        loss = functional.binary_cross_entropy_with_logits(odds.float(), cover)
        network.zero_grad()
        (loss + network.overflow() if step % 8 == 0 else loss).backward()  # the penalty is slow to work out
        for stepper in *optimisers, *schedules:
            stepper.step()
        for weight in network.weights.values():
            weight.data.clamp_(-HEAVIEST, HEAVIEST)
        losses.append(loss.item())
        if step % 500 == 0 or step == steps:
            print(f"step {step}: loss {np.mean(losses[-500:]):.4f}", flush=True)
            np.savez_compressed(out, **network.for_core())


def main(command_line: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--people", type=int, default=3000)
    parser.add_argument("--steps", type=int, default=12000)
    arguments = parser.parse_args(command_line)
    torch.manual_seed(0)
    fit(UNet(), *draw(arguments.people), arguments.steps, 0.012, arguments.out)


if __name__ == "__main__":
    main()
