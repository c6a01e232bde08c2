import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

import tourcast
from tourcast.core.threads import ONE_THREAD

ROOT = Path(__file__).parents[1]

# Before NumPy loads. The tests already run side by side, and a library's idle threads spin on the other core.
os.environ.update(ONE_THREAD)
# Each process that a test starts would otherwise compile the whole package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """The libraries are loaded by now, and the garbage collector need not go through them again and again."""
    gc.freeze()


@pytest.fixture(scope="session")
def shared():
    """The folder of real data and reference specs beside the checkout. Tests that need it skip without it."""
    folder = ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("../shared/data is absent: the real data is not part of the project")
    return folder


@pytest.fixture(scope="session")
def turkiye(tmp_path_factory):
    return tourcast.apply(ROOT / "specs" / "turkiye_reasons.yaml", out=tmp_path_factory.mktemp("turkiye"), jobs=1)


@pytest.fixture(scope="session")
def quarterly(tmp_path_factory):
    return tourcast.apply(ROOT / "specs" / "turkiye_quarterly.yaml", out=tmp_path_factory.mktemp("quarterly"), jobs=1)


@pytest.fixture(scope="session")
def outlook(tmp_path_factory):
    """The example with measures, drivers and fiscal years, with an index and slides."""
    spec, folder = ROOT / "specs" / "outlook.yaml", tmp_path_factory.mktemp("outlook")
    (folder / "spec.yaml").write_text(f"extends: {spec}\nreport: {{slides: true, index_to: 2018/19}}", encoding="utf-8")
    return tourcast.apply(folder / "spec.yaml", out=folder / "out", jobs=1)
