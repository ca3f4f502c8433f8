"""Motion capture skeletons (ASF/AMC and BVH) as (frames, JOINTS, 3) points in metres, with z up."""

import re
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from gait_pd.skeleton import INDEX, JOINTS, SIDES

_AMC_FPS, _AMC_METRES = 120.0, 0.0254 / 0.45
_AMC_BONES = {"hip": "hipjoint", "knee": "femur", "ankle": "tibia", "toe": "toes"} | {
    "shoulder": "clavicle",
    "elbow": "humerus",
    "wrist": "radius",
}
Placed = dict[str, tuple[np.ndarray, Rotation]]  # each joint's positions and orientations


def read_amc(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Times and points of a CMU recording, whose subject's .asf file lies beside it."""
    skeleton = path.with_name(path.stem.split("_")[0] + ".asf").read_text()
    channels: dict[str, list] = {}
    for name, *values in (line.split() for line in path.read_text().splitlines() if line[:1].isalpha()):
        channels.setdefault(name, []).append([float(value) for value in values])
    root = np.array(channels["root"])
    placed: Placed = {"root": (root[:, :3], Rotation.from_euler("xyz", root[:, 3:], degrees=True))}
    bone_text, hierarchy = skeleton.split(":bonedata")[1].split(":hierarchy")
    bones = [{key: rest for key, *rest in map(str.split, text.strip().splitlines())} for text in _blocks(bone_text)]
    by_name = {bone["name"][0]: bone for bone in bones}
    for parent, *children in map(str.split, _blocks(hierarchy)[0].strip().splitlines()):
        for name in children:
            bone, angles = by_name[name], np.zeros((len(root), 3))
            angles[:, ["xyz".index(dof[1]) for dof in bone.get("dof", [])]] = channels.get(name, 0)
            axis = Rotation.from_euler("xyz", np.array(bone["axis"][:3], float), degrees=True)
            turned = placed[parent][1] * axis * Rotation.from_euler("xyz", angles, degrees=True) * axis.inv()
            offset = np.array(bone["direction"], float) * float(bone["length"][0])
            placed[name] = placed[parent][0] + turned.apply(offset), turned
    joints = {f"{side}_{part}": placed[side[0] + bone][0] for side in SIDES for part, bone in _AMC_BONES.items()}
    joints["nose"] = placed["upperneck"][0] + placed["head"][1].apply([0, 0.5, 1.9])
    return np.arange(len(root)) / _AMC_FPS, _points(joints, _AMC_METRES)


def read_bvh(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """Times and points of a 100STYLE recording."""
    tree, motion = path.read_text().split("MOTION")
    _, period, *rows = motion.strip().splitlines()
    values = np.loadtxt(rows)
    placed: Placed = {}
    parents: list[str] = []
    for name, offset in re.findall(r"(\w+)\s*{\s*OFFSET([^\n]*)|}", tree):
        if not name:
            parents.pop()
            continue
        if name != "Site":
            turned = Rotation.from_euler("YXZ", values[:, 3 + 3 * len(placed) :][:, :3], degrees=True)
            place = values[:, :3]
            if parents:
                origin, carried = placed[parents[-1]]
                place, turned = origin + carried.apply(np.array(offset.split(), float)), carried * turned
            placed[name] = place, turned
        parents.append(name)
    joints = {f"{side}_{part}": placed[side.title() + part.title()][0] for side in SIDES for part in _AMC_BONES}
    joints["nose"] = placed["Head"][0] + placed["Head"][1].apply([0, 3, 11])
    return np.arange(len(values)) * float(period.split()[-1]), _points(joints, 0.01)


def _blocks(text: str) -> list[str]:
    return re.findall(r"begin(.*?)\bend\b", text, re.DOTALL)


def _points(joints: dict[str, np.ndarray], metres: float) -> np.ndarray:
    """From y up to z up, with heels placed behind the ankles."""
    for side in SIDES:
        joints[f"{side}_heel"] = joints[f"{side}_ankle"] * 1.25 - joints[f"{side}_toe"] * 0.25 - [0, 0.06 / metres, 0]
    points = np.full((len(joints["nose"]), len(JOINTS), 3), np.nan)
    for name, place in joints.items():
        points[:, INDEX[name]] = metres * place[:, [2, 0, 1]]
    return points
