import hashlib
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from gait_pd import assets
from gait_pd.errors import InputError

WEIGHTS = assets.Asset("maker==1.0", "maker/models/net.bin", hashlib.sha256(b"weights").hexdigest())


@pytest.fixture(autouse=True)
def index(tmp_path, monkeypatch):
    """An empty cache, and a package index that is a folder with one wheel, made for one platform."""
    wheel = tmp_path / "maker-1.0-cp312-cp312-manylinux_2_28_x86_64.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr(WEIGHTS.member, b"weights")
        archive.writestr("maker-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: maker\nVersion: 1.0\n")
        archive.writestr("maker-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    settings = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path), "PIP_CONFIG_FILE": os.devnull}
    for name, value in {**settings, "XDG_CACHE_HOME": str(tmp_path / "cache"), "GAIT_PD_ASSETS": ""}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(assets, "_ASSETS", (WEIGHTS,))
    return wheel


def test_two_nodes_fetch_together_and_then_need_no_index(index):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(assets.fetch, [WEIGHTS] * 2)
    index.unlink()
    assert first == second == assets.fetch(WEIGHTS) and first.read_bytes() == b"weights"
    assert list(assets.cache_folder().iterdir()) == [first]
    first.write_bytes(b"rotten")
    with pytest.raises(InputError, match=r"^cannot fetch net.bin .*GAIT_PD_ASSETS[^\n]*$"):
        assets.fetch(WEIGHTS)


def test_a_download_is_kept_only_with_the_right_hash(tmp_path):
    linked = replace(WEIGHTS, source=tmp_path.as_uri(), member="net.bin")
    (tmp_path / "net.bin").write_bytes(b"something else")
    with pytest.raises(InputError, match="wrong hash"):
        assets.fetch(linked)
    assert not list(assets.cache_folder().iterdir())
    (tmp_path / "net.bin").write_bytes(b"weights")
    assert assets.fetch(linked).read_bytes() == b"weights"


def test_a_named_folder_is_checked_and_nothing_is_downloaded(tmp_path, monkeypatch):
    monkeypatch.setenv("GAIT_PD_ASSETS", str(tmp_path))
    with pytest.raises(InputError, match=r"net\.bin is missing"):
        assets.fetch(WEIGHTS)
    (tmp_path / "net.bin").write_bytes(b"weights")
    assert assets.fetch(WEIGHTS) == tmp_path / "net.bin"
    assert not assets.cache_folder().exists()


def test_a_derived_file_appears_whole_or_not_at_all():
    def fail(path):
        path.write_text("half")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        assets.derived("net.onnx", fail)
    assert assets.derived("net.onnx", lambda path: path.write_text("whole")).read_text() == "whole"
    assert assets.derived("net.onnx", fail).read_text() == "whole"


def test_a_cache_that_cannot_be_written_is_named(index, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(index))
    with pytest.raises(InputError, match="XDG_CACHE_HOME"):
        assets.fetch(WEIGHTS)
