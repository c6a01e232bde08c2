import numpy as np
import pytest
from support import frame_of, seasonal


@pytest.fixture
def spending():
    """Six quarterly series of six years, one far larger than the rest, with a driver that follows them."""
    values = seasonal(6, 6, per_year=4, noise=0.1)
    values[0] *= 8
    frame = frame_of(values, per_year=4)
    return frame.assign(spend=frame["value"] * np.random.default_rng(1).uniform(40, 60, len(frame)))
