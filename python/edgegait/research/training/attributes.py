"""Fits the estimator of a walk's attributes, on walks that were distorted by known amounts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from torch import nn
from torch.nn import functional

from edgegait.recognition.attributes import ATTRIBUTES, IN_A_MIRROR
from edgegait.recognition.distortion import Distortion, distorted
from edgegait.recognition.edges import Floats, histograms, mirrored
from edgegait.recognition.features import extract_features
from edgegait.research.training.groups import LabelledWalk
from edgegait.research.training.simulation import SimulatedCamera, refilm
from edgegait.types.walk import Walk

_UNITS, _BATCH = 96, 128
_MOST_FRAMES = 16  # a walk's mean outline needs few, and they are most of the cost
_LEAST, _MOST = Distortion(-0.45, -0.25, -0.01, 0), Distortion(0.45, 0.25, 0.05, 0.45)
_DISTORTED = 0.3  # the share of examples that have each kind of distortion
_ERRORS = np.array([0.05, 0.025, 0.005, 0.03, 0.1, 0.4, 0.4], np.float32)  # that count alike, in each attribute
_COATS, _BAGS = ("cl", "coat"), ("bg", "bag")  # conditions


class Examples(NamedTuple):
    cells: Floats
    attributes: Floats


def attribute_examples(walks: Sequence[LabelledWalk], count: int, rng: Generator) -> Examples:
    cells, attributes = [], []
    for place in rng.integers(len(walks), size=count).tolist():
        one, truth = walks[place], np.zeros(len(Distortion._fields))
        walk = _thinned(one.walk)
        if rng.random() < 0.6:
            camera = SimulatedCamera.random(rng)
            walk = refilm(walk, camera, rng, pace=rng.normal(0, 0.1))
            truth[:2] = np.log(camera.aspect), camera.shear
        added = rng.uniform(_LEAST, _MOST) * (rng.random(len(truth)) < _DISTORTED)
        if (seen := distorted(walk, Distortion(*added))) is None:
            continue
        edges, flip = extract_features(seen).edges, rng.random() < 0.5
        side = min(one.view % 180, -one.view % 180) / 90
        cells.append(histograms(mirrored(edges) if flip else edges).ravel())
        attributes.append(np.r_[truth + added, side, one.condition in _COATS, one.condition in _BAGS])
        attributes[-1] *= IN_A_MIRROR if flip else 1
    return Examples(np.array(cells, np.float32), np.array(attributes, np.float32))


def fit_attributes(examples: Sequence[Examples], steps: int, rng: Generator) -> dict[str, Floats]:
    cells, attributes = (np.concatenate(column) for column in zip(*examples, strict=True))
    mean, spread = cells.mean(axis=0), cells.std(axis=0) + cells.std() / 4
    inputs, targets = torch.from_numpy((cells - mean) / spread), torch.from_numpy(attributes / _ERRORS)
    torch.manual_seed(int(rng.integers(2**31)))
    hidden, output = nn.Linear(len(mean), _UNITS), nn.Linear(_UNITS, len(ATTRIBUTES))
    optimiser = torch.optim.AdamW([*hidden.parameters(), *output.parameters()], weight_decay=0.3, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.003, total_steps=steps)
    for batch in torch.from_numpy(rng.integers(len(cells), size=(steps, _BATCH))):
        optimiser.zero_grad()
        loss = functional.smooth_l1_loss(output(hidden(inputs[batch]).relu()), targets[batch], beta=2)
        loss.backward()  # type: ignore[no-untyped-call, unused-ignore]
        optimiser.step()
        schedule.step()
    unscaled = hidden.weight.detach().numpy() / spread
    return {
        "attribute_inputs": unscaled,
        "attribute_biases": hidden.bias.detach().numpy() - unscaled @ mean,
        "attribute_outputs": output.weight.detach().numpy() * _ERRORS[:, None],
        "attribute_offsets": output.bias.detach().numpy() * _ERRORS,
    }


def _thinned(walk: Walk) -> Walk:
    frames = np.arange(0, len(walk.times), -(-len(walk.times) // _MOST_FRAMES))
    kept = walk.silhouettes.take(frames), walk.times[frames], walk.heads[frames], walk.feet[frames]
    return Walk(*kept, walk.frame_size, calibration=walk.calibration)
