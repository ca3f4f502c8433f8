import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from simulated_tug import simulate_sit_to_stands, simulate_tug

from gait_pd.items.keypoints import Clip, observed_state
from gait_pd.simulator import HEALTHY, SHUFFLING, simulate, tripod
from gait_pd.skeleton import BLAZEPOSE, COCO, JOINTS, MIRROR, pair
from gait_pd.sources.recording import read_recording
from gait_pd.steps.episodes.finder import EpisodeFinder

TUG_KINDS = ["sit_to_stand", "turn", "turn", "stand_to_sit"]


def clip_of(simulation, view="lateral", **filming):
    points = simulation.pixels(view, **filming)
    return Clip(1920, 1080, simulation.time_s, points, observed_state(points))


def find(clip, cuts=()):
    finder = EpisodeFinder()
    parts = zip(*(np.split(array, cuts) for array in (clip.time_s, clip.points, clip.state)), strict=True)
    found = [one for part in parts for one in finder.push(Clip(clip.image_width, clip.image_height, *part))]
    return found + finder.flush()


def bounds(episodes):
    return np.array([(episode.start_s, episode.end_s) for episode in episodes])


@pytest.fixture(scope="module")
def tug():
    return clip_of(simulate_tug()[0])


@pytest.mark.parametrize(
    "yaw_deg, height_m, fps, joints",
    [(90, 1.1, 30, JOINTS), (270, 0.4, 15, COCO), (180, 1.1, 60, BLAZEPOSE), (0, 2.3, 25, COCO), (45, 2.3, 30, COCO)],
)
def test_episodes_are_timed_from_any_view_skeleton_and_frame_rate(yaw_deg, height_m, fps, joints):
    simulation, truth = simulate_tug(fps=fps)
    place = -5.5 * np.cos(np.radians(yaw_deg)), -5.5 * np.sin(np.radians(yaw_deg)), height_m
    camera = tripod("lateral", place, yaw_deg, np.degrees(np.arctan((height_m - 0.9) / 5.5)))
    found = find(clip_of(replace(simulation, cameras={"lateral": camera}), joints=joints))
    assert [episode.kind for episode in found] == TUG_KINDS
    rise, turn, _, sit = found
    assert (rise.start_s, rise.end_s) == pytest.approx((2.0, 3.8), abs=0.3)
    assert turn.end_s - turn.start_s == pytest.approx(truth["tug_turn_s"], abs=0.5)
    assert turn.angle_deg == pytest.approx(180, abs=25)
    assert sit.end_s - rise.start_s == pytest.approx(truth["timed_up_and_go_s"], abs=0.4)


@pytest.mark.parametrize("rise_s", [1.2, 2.0, 4.0])
def test_repeated_sit_to_stands_are_each_found_once(rise_s):
    found = find(clip_of(simulate_sit_to_stands(5, rise_s=rise_s)))
    assert [episode.kind for episode in found] == ["sit_to_stand", "stand_to_sit"] * 5
    np.testing.assert_allclose(np.diff(bounds(found[::2])), rise_s, atol=0.6)


@pytest.mark.parametrize("walker", [HEALTHY, SHUFFLING])
@pytest.mark.parametrize("view", ["lateral", "frontal"])
def test_leaving_the_view_and_coming_back_is_no_episode(walker, view):
    assert find(clip_of(simulate(walker, passes=3), view, noise=0.008)) == []


@pytest.mark.parametrize("height_m", [0.3, 2.4])
def test_walking_at_a_low_or_a_high_camera_is_no_transfer(height_m):
    simulation = simulate(stand_s=2, turns_in_sight=True)
    camera = tripod("lateral", (5.5, 0, height_m), 180, 10 * (height_m - 1))
    assert [episode.kind for episode in find(clip_of(replace(simulation, cameras={"lateral": camera})))] == ["turn"]


def test_stooping_and_straightening_is_no_transfer():
    clip = clip_of(simulate(passes=1, stand_s=6))
    hips = clip.points[:, pair("hip"), 1].mean(axis=1)[:, None]
    bend = 1.2 * np.exp(-(((clip.time_s[:, None] - 3) / 0.9) ** 4))
    above = np.maximum(hips - clip.points[..., 1], 0)
    clip.points[..., 0] += above * np.sin(bend)
    clip.points[..., 1] += above * (1 - np.cos(bend))
    assert find(clip) == []


@pytest.mark.parametrize("seed", range(3))
def test_splitting_the_stream_changes_nothing(seed):
    clip = clip_of(simulate_tug(turn_in_sight=bool(seed), seed=seed)[0])
    cuts = np.sort(np.random.default_rng(seed).integers(len(clip), size=5 * 10**seed))
    assert repr(find(clip, cuts)) == repr(find(clip))


def test_mirror_scale_and_clock_change_nothing(tug):
    points = tug.points[:, MIRROR] * (-0.5, 0.5, 1) + (960, 0, 0)
    other = Clip(960, 540, tug.time_s + 1000.123, points, tug.state[:, MIRROR])
    np.testing.assert_allclose(bounds(find(other)) - 1000.123, bounds(find(tug)), atol=1e-3)


def test_nothing_is_held_back_once_nobody_is_in_view(tug):
    finder, empty = EpisodeFinder(origin_ns=5, track_id=7), np.full((30, len(JOINTS), 3), np.nan, np.float32)
    found = finder.push(tug.between(0, 17.2))
    found += finder.push(Clip(1920, 1080, 17.21 + np.arange(30) / 30, empty, observed_state(empty)))
    assert [(episode.kind, episode.track_id) for episode in found] == [(kind, 7) for kind in TUG_KINDS]
    assert found[0].stamp_ns == 5 + round(round(found[0].end_s * 30) / 30 * 1e9)
    assert finder.flush() == []


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(4))
def test_garbage_gives_no_error_and_only_proper_episodes(tug, seed):
    rng, points = np.random.default_rng(seed), tug.points.copy()
    points[rng.random(points.shape[:2]) < 0.3 * seed] = np.nan
    points[100:130], points[:, pair("ankle")[: seed % 3]] = 500, np.nan
    points[300:360] = rng.uniform(0, 1000, points[300:360].shape)
    assert (np.diff(bounds(find(replace(tug, points=points))).reshape(-1, 2)) > 0).all()


def test_memory_is_bounded(tug):
    finder, held = EpisodeFinder(), []
    tracemalloc.start()
    for lap in range(8):
        finder.push(replace(tug, time_s=tug.time_s + lap * len(tug) / 30))
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[-1] < 1.5 * held[2]


@pytest.mark.parametrize("name, kinds", [("002_NM_02", ["turn"]), ("009_KOA_02_SV", []), ("005_PD_02_MD", [])])
def test_real_walks_with_a_turn_or_a_flickering_skeleton(data, name, kinds):
    frames = list(read_recording(data / "koa_pd_nm" / f"{name}.npz"))
    assert [episode.kind for episode in find(Clip.of(frames, frames[0].stamp_ns))] == kinds
