"""The tracker's networks are fitted in PyTorch and run in the core, and the two must agree."""

import importlib
from pathlib import Path

import cv2
import numpy as np
import pytest

from edgegait._core import networks
from edgegait.tracking.networks import CLASSIFIER_WEIGHTS, SEGMENTER_WEIGHTS, load_network

torch = pytest.importorskip("torch")


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "models")
    torch.manual_seed(0)
    return importlib.import_module


def in_core(arrays, inputs):
    network = networks.Network(arrays["layers"], arrays["parameters"])
    return np.stack([network.run(one) for one in (32 * inputs).to(torch.int8).permute(0, 2, 3, 1).numpy()]) / 32


def assert_agree(network, arrays, inputs):
    with torch.no_grad():
        expected = network(inputs).permute(0, 2, 3, 1).numpy().clip(-4, 4)
    # The core rounds each layer's outputs, and PyTorch does not.
    assert np.abs(in_core(arrays, inputs) - expected).mean() < 0.05 * expected.std()


def test_the_core_computes_the_segmenter_as_pytorch_does(script):
    network = script("fit_segmenter").UNet()
    network.rounded = True
    for bias in network.biases.values():
        torch.nn.init.normal_(bias, 0, 0.2)
    assert_agree(network, network.for_core(), torch.randint(-63, 64, (1, 12, 24, 20)) / 32)


def test_a_quantised_network_holds_on_inputs_that_did_not_set_its_ranges(script):
    layers = script("network")
    network = layers.Network(8)
    network.convolve(16, 3)
    skip = network.convolve(8, rectified=False)
    network.convolve(24)
    network.convolve_groups(5)
    network.convolve(8, rectified=False)
    network.add_to(skip, rectified=False)
    network.halve(layers.Operation.SUBSAMPLE)
    network.convolve(4, rectified=False)
    for bias in network.biases.values():
        torch.nn.init.normal_(bias, 0, 0.5)
    samples, others = (torch.randint(-64, 64, (40, 8, 16, 16)) / 32).split([32, 8])
    assert_agree(network, script("quantise").quantised(network, samples), others)


def test_fitting_the_segmenter_writes_the_shipped_layers(script, tmp_path):
    script("fit_segmenter").main([str(tmp_path / "weights.npz"), "--people", "1", "--steps", "2"])
    with np.load(tmp_path / "weights.npz") as fitted, np.load(SEGMENTER_WEIGHTS) as shipped:
        assert np.array_equal(fitted["layers"], shipped["layers"])
    assert load_network(tmp_path / "weights.npz").run(np.full((8, 8, 12), 32, np.int8)).std() > 0


@pytest.mark.parametrize("light", [1, 0.3])
def test_the_core_shows_the_classifier_what_the_fitting_does(script, light):
    examples = script("classifier_examples")
    square = torch.nn.functional.interpolate(0.25 + 0.5 * torch.rand(1, 3, 6, 6), 256, mode="bicubic") * light
    expected = 32 * examples.network_inputs(examples.brightened(square))[0].permute(1, 2, 0).numpy()
    y, v, u = cv2.split(cv2.cvtColor((255 * square[0].permute(1, 2, 0)).round().byte().numpy(), cv2.COLOR_RGB2YCrCb))
    found = networks.classifier_inputs([y, *(cv2.resize(plane, (128, 128)) for plane in (u, v))])
    assert np.abs(found - expected).mean() < 1 < expected[..., 16:].std() / 5


def test_the_shipped_classifier_tells_drawn_people_from_their_scrambled_parts(script):
    examples, sprites = script("classifier_examples"), script("classifier_sprites")
    drawn = torch.from_numpy(np.stack([sprites.sprites_of_one_person(10**6 + seed)[0] for seed in range(8)]))
    colours, cover = torch.nn.functional.interpolate(drawn.permute(0, 3, 1, 2) / 255, 190, mode="area").split(3, 1)
    people = torch.nn.functional.pad(colours + 0.55 * (1 - cover), [33] * 4, value=0.55)
    scrambled = people.unflatten(2, (8, 32))[:, :, [5, 2, 7, 0, 4, 6, 1, 3]].flatten(2, 3).mT
    with np.load(CLASSIFIER_WEIGHTS) as shipped:
        cells = in_core(shipped, examples.network_inputs(torch.cat([people, scrambled])))
    odds = script("fit_classifier").odds_of(torch.tensor(cells).permute(0, 3, 1, 2), torch.tensor([[0.15, 0.37]] * 16))
    assert odds[:8].median() > 3
    assert odds[8:].median() < -1
