"""Running exported networks, on the best device there is."""

import importlib.util
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

Arrays = dict[str, np.ndarray]
_DEVICES = {"TensorrtExecutionProvider": "tensorrt", "CUDAExecutionProvider": "cuda", "CPUExecutionProvider": "cpu"}


class Network:
    """An ONNX network. Call it with its inputs by name, and get its outputs by name.

    ONNX Runtime runs it: through TensorRT or CUDA where that works, and else on one CPU thread. With
    `reduced_precision`, a CPU that computes in bfloat16 does so through OpenVINO, in half the time.
    """

    def __init__(self, path: Path, reduced_precision: bool = False) -> None:
        in_bfloat16 = reduced_precision and _has_bfloat16() and _providers() == ["CPUExecutionProvider"]
        self._run, self.device = (_openvino if in_bfloat16 else _onnxruntime)(path)

    def __call__(self, **inputs: np.ndarray) -> Arrays:
        return self._run(inputs)


def _providers() -> list[str]:
    import onnxruntime

    return [name for name in _DEVICES if name in onnxruntime.get_available_providers()]


def _onnxruntime(path: Path) -> tuple[Callable[[Arrays], Arrays], str]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    providers = _providers()
    session = onnxruntime.InferenceSession(path, options, providers, [_provider_options(name) for name in providers])
    names = [output.name for output in session.get_outputs()]
    return lambda inputs: dict(zip(names, session.run(None, inputs), strict=True)), _DEVICES[session.get_providers()[0]]


def _provider_options(provider: str) -> dict[str, str]:
    if _DEVICES[provider] != "tensorrt":
        return {}
    from gait_pd.assets import cache_folder

    cache_folder().mkdir(parents=True, exist_ok=True)  # an engine takes minutes to build
    return {"trt_engine_cache_enable": "True", "trt_engine_cache_path": str(cache_folder() / "tensorrt")}


def _has_bfloat16() -> bool:
    if sys.platform != "linux" or not importlib.util.find_spec("openvino"):
        return False
    return "avx512_bf16" in Path("/proc/cpuinfo").read_text()


def _openvino(path: Path) -> tuple[Callable[[Arrays], Arrays], str]:
    # OpenVINO's model converter reports its own import to Intel. The runtime does without it.
    sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]
    import openvino

    options = {"INFERENCE_PRECISION_HINT": "bf16", "INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False}
    model = openvino.Core().compile_model(path, "CPU", options)
    request, names = model.create_infer_request(), [output.names for output in model.outputs]

    def run(inputs: Arrays) -> Arrays:
        results = request.infer(inputs, share_inputs=True)
        return {name: results[index] for index, aliases in enumerate(names) for name in aliases}

    return run, "cpu (bfloat16)"
