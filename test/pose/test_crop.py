import numpy as np
import pytest

from gait_pd.items.frame import Frame
from gait_pd.pose.crop import Crop


@pytest.mark.parametrize("seed", range(12))
def test_a_spot_in_the_crop_maps_back_to_where_it_is_in_the_image(seed):
    rng = np.random.default_rng(seed)
    crop = Crop(*rng.uniform(100, 300, 2), rng.uniform(50, 600), rng.uniform(-3, 3), bool(seed % 2))
    spot = crop.to_image(np.array([0.5, 0.5]) + rng.uniform(-15, 15, 2) / crop.size)
    down, across = np.mgrid[:400, :400] + 0.5
    pixels = 255 * np.exp(-((across - spot[0]) ** 2 + (down - spot[1]) ** 2) / (crop.size / 25) ** 2)
    picture = crop.cut(Frame(0, "lateral", 400, 400, "mono8", pixels.round().astype(np.uint8)[..., None]), 64)[..., 0]
    centre = ((np.mgrid[:64, :64][::-1] + 0.5) * picture).sum(axis=(1, 2)) / picture.sum() / 64
    assert crop.to_image(centre) == pytest.approx(spot, abs=crop.size / 64 / 20)
    assert crop.from_image(crop.to_image(centre)) == pytest.approx(centre)


@pytest.mark.parametrize("crop", [Crop(-500, 8, 100), Crop(900, 900, 1), Crop(8, 8, 1e6)])
def test_a_crop_far_beyond_the_image_is_still_cut(crop):
    frame = Frame(0, "lateral", 17, 16, "rgb8", np.zeros((16, 17, 3), np.uint8))
    assert crop.cut(frame, 32).shape == (32, 32, 3)
