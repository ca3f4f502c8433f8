import sys

import numpy as np
import onnx
import onnxruntime
import pytest

from gait_pd.runtime import Network

TEXT = """<ir_version: 8, opset_import: ["" : 17]>
both (float[N, 4] x, float[4, 4] w) => (float[N, 4] product, float[N, 4] minus)
{product = MatMul(x, w) minus = Neg(x)}"""


@pytest.fixture
def path(tmp_path):
    onnx.save(onnx.parser.parse_model(TEXT), tmp_path / "net.onnx")
    return tmp_path / "net.onnx"


@pytest.mark.parametrize("reduced_precision", [False, True])
def test_outputs_come_by_name_and_outlive_the_next_call(path, reduced_precision):
    network = Network(path, reduced_precision)
    x, w = np.random.default_rng(0).random((2, 4, 4), np.float32)
    outputs = network(x=x, w=w)
    network(x=w, w=x)
    assert outputs["product"] == pytest.approx(x @ w, rel=0.02 if reduced_precision else 1e-5)
    assert outputs["minus"] == pytest.approx(-x, rel=0.01)
    assert "openvino_telemetry" not in sys.modules


def test_a_gpu_is_asked_for_first_and_the_device_is_the_one_in_use(path, tmp_path, monkeypatch):
    asked, session = [], onnxruntime.InferenceSession

    def without_a_gpu(path, options, providers, provider_options):
        asked.extend(providers)
        return session(path, options, providers[-1:], provider_options[-1:])

    installed = ["TensorrtExecutionProvider", "CUDAExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: installed[::-1])
    monkeypatch.setattr(onnxruntime, "InferenceSession", without_a_gpu)
    assert Network(path, reduced_precision=True).device == "cpu"
    assert asked == installed
