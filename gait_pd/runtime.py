"""Running exported networks, on the best device there is."""

from pathlib import Path

import numpy as np

_DEVICES = {"TensorrtExecutionProvider": "tensorrt", "CUDAExecutionProvider": "cuda", "CPUExecutionProvider": "cpu"}


class Network:
    """An ONNX network. Call it with its inputs by name, and get its outputs by name."""

    def __init__(self, path: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        providers = [name for name in _DEVICES if name in onnxruntime.get_available_providers()]
        self._session = onnxruntime.InferenceSession(path, options, providers)
        self._outputs = [output.name for output in self._session.get_outputs()]
        self.device = _DEVICES[self._session.get_providers()[0]]

    def __call__(self, **inputs: np.ndarray) -> dict[str, np.ndarray]:
        return dict(zip(self._outputs, self._session.run(None, inputs), strict=True))
