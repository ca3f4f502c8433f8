"""Imports point one way."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "gait_pd"
# Each may import from its own line and from those above it.
LAYERS = [
    "__init__ errors parameters skeleton stage runtime assets items goal document",
    "pose recovery steps measures screening hints simulator",
    "pipeline sources calibration",
    "report training",
    "nodes msg action",
    "cli",
]
LAYER = {name: level for level, line in enumerate(LAYERS) for name in line.split()}
ONLY_IN = {
    "torch": "training",
    "sklearn": "training",
    "rclpy": "nodes",
    "gait_pd.msg": "nodes",
    "gait_pd.action": "nodes",
}
SOURCES = [
    path for path in sorted(PACKAGE.rglob("*.py")) if path.relative_to(PACKAGE).parts[0] not in ("msg", "action")
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.fixture(scope="module")
def edges():
    return [(path.relative_to(PACKAGE).with_suffix("").parts, name) for path in SOURCES for name in imports(path)]


def test_nothing_imports_from_a_later_layer(edges):
    ours = [(parts, name) for parts, name in edges if name.startswith("gait_pd.") and name != "gait_pd.__version__"]
    assert [(parts, name) for parts, name in ours if LAYER[name.split(".")[1]] > LAYER[parts[0]]] == []


@pytest.mark.parametrize(("library", "folder"), ONLY_IN.items())
def test_heavy_libraries_stay_in_their_folder(edges, library, folder):
    assert {parts[0] for parts, name in edges if f"{name}.".startswith(f"{library}.")} <= {folder}
