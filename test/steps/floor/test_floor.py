from dataclasses import replace

import numpy as np
import pytest
from floor_scenes import frontal, lens_of, placed, seen_from, walk

from gait_pd.items.keypoints import FRONTAL, LATERAL, NOBODY, observed_state
from gait_pd.items.person import Person
from gait_pd.simulator import HEALTHY, PARKINSONIAN, SHUFFLING
from gait_pd.skeleton import COCO, JOINTS, MIRROR, pair
from gait_pd.steps.floor.account import NO_PAIR
from gait_pd.steps.floor.floor import Floor
from gait_pd.steps.floor.lengths import NO_HEELS, OBLIQUE
from gait_pd.steps.floor.survey import NO_SCALE
from gait_pd.steps.settings import StepsSettings
from gait_pd.steps.stage import StepsStage

pytestmark = pytest.mark.filterwarnings("error")
WALKS = [(HEALTHY, 4.5), (PARKINSONIAN, 4.5), (SHUFFLING, 1.5)]


def edited(frames, edit, **changes):
    points = [edit(frame.points.copy()) for frame in frames]
    return [replace(f, points=p, state=observed_state(p), **changes) for f, p in zip(frames, points, strict=True)]


@pytest.mark.parametrize(("walker", "length_m"), WALKS)
@pytest.mark.parametrize("joints", [JOINTS, COCO], ids=["heels", "ankles"])
def test_the_three_set_ups_give_the_true_steps(walker, length_m, joints):
    sim = walk(walker, pass_length_m=length_m)
    lateral, cameras = list(sim.keypoints(joints=joints)), sim.cameras
    by_height = placed(sim, lateral=lateral)
    by_camera = placed(sim, cameras[LATERAL], height_m=0.0, lateral=lateral)
    by_pair = placed(sim, *cameras.values(), *frontal(sim, joints=joints), height_m=0.0, lateral=lateral)
    for found, source, limit_m in ((by_height, "height", 0.01), (by_camera, "camera", 0.01), (by_pair, "pair", 0.004)):
        assert (found.scale.source, found.scale.no_length, found.scale.warning) == (source, "", "")
        assert np.abs(found.length_error_m).mean() < limit_m
        assert abs(found.relative_error) < 2 * found.scale.relative_sd
    assert by_height.scale.no_width == by_camera.scale.no_width == NO_PAIR
    assert np.isnan(by_camera.column("step_width_m")).all()
    if joints is COCO:
        assert by_pair.scale.no_width == NO_HEELS
        assert np.isnan(by_pair.width_error_m).all()
    else:
        assert np.isnan(by_pair.width_error_m).sum() == 2  # the last step of each pass
        assert np.nanmean(np.abs(by_pair.width_error_m)) < 0.004
    for axis in ("x_m", "y_m"):
        assert by_pair.column(axis) == pytest.approx(by_pair.column(axis, by_pair.truth), abs=0.02)


@pytest.mark.parametrize(
    "tripod",
    [
        {"yaw_deg": 15},
        {"roll_deg": 8},
        {"height_m": 2.5, "pitch_deg": 22},
        {"height_m": 0.3, "pitch_deg": -8},
        {"focal_px": 800, "distance_m": 3},
        {"focal_px": 2800, "distance_m": 9},
    ],
    ids=str,
)
def test_a_tripod_set_by_eye_is_accounted_for(tripod):
    found = placed(seen_from(walk(), **tripod))
    assert abs(found.relative_error) < 0.02
    assert found.length_error_m.std() < 0.013


def test_an_oblique_walk_needs_a_lens_and_a_frontal_one_has_no_lengths():
    oblique = seen_from(walk(), yaw_deg=35, distance_m=5)
    unknown = placed(oblique)
    assert unknown.scale.no_length == OBLIQUE
    assert np.isnan(unknown.column("step_length_statures")).all()
    for camera in (lens_of(oblique.cameras[LATERAL]), oblique.cameras[LATERAL]):
        assert abs(placed(oblique, camera).relative_error) < 0.02
    head_on = seen_from(walk(), yaw_deg=75, distance_m=6)
    assert placed(head_on, head_on.cameras[LATERAL]).scale.no_length == OBLIQUE


def test_a_long_lens_cannot_pass_an_oblique_walk_off_as_square():
    found = placed(seen_from(walk(), yaw_deg=33, focal_px=2800, distance_m=9))
    assert found.scale.no_length or abs(found.relative_error) < 2 * found.scale.relative_sd


def test_without_a_scale_lengths_are_in_body_heights_only():
    found = placed(walk(), height_m=0.0)
    assert (found.scale.source, found.scale.no_length) == ("", NO_SCALE)
    assert np.isnan([found.column("step_length_m"), found.column("x_m")]).all()
    assert found.column("step_length_statures") == pytest.approx(placed(walk()).column("step_length_statures"))


@pytest.mark.parametrize("noise", [0.002, 0.008])
def test_the_stated_noise_is_the_true_noise(noise):
    sim = walk(passes=8)
    found = placed(sim, *sim.cameras.values(), *frontal(sim, noise=noise), lateral=list(sim.keypoints(noise=noise)))
    for errors, name in ((found.length_error_m, "step_length_sd_m"), (found.width_error_m, "step_width_sd_m")):
        assert 0.65 < np.nanstd(errors) / np.sqrt(np.nanmean(found.column(name) ** 2)) < 1.5


def test_a_stoop_does_not_change_the_scale():
    upright, stooped = (placed(walk(replace(HEALTHY, trunk_lean_deg=lean))) for lean in (0, 35))
    assert stooped.relative_error == pytest.approx(upright.relative_error, abs=0.005)


def test_a_trunk_that_the_network_loses_widens_the_doubt_but_spares_the_steps():
    frames = list(walk().keypoints())

    def collapse(points):
        points[pair("shoulder"), 1] = points[pair("hip"), 1] - 40
        return points

    clean = placed(walk())
    partly = placed(walk(), lateral=frames[:60] + edited(frames[60:100], collapse) + frames[100:])
    assert partly.column("step_length_m") == pytest.approx(clean.column("step_length_m"), abs=0.012)
    wholly = placed(walk(), lateral=edited(frames, collapse))
    assert wholly.scale.relative_sd > clean.scale.relative_sd
    assert abs(wholly.relative_error) < 2 * wholly.scale.relative_sd


@pytest.mark.parametrize("seed", range(3))
def test_mirroring_and_scaling_the_image_change_no_length(seed):
    rng = np.random.default_rng(seed)
    sim = seen_from(walk(seed=seed), yaw_deg=rng.uniform(-10, 10), roll_deg=rng.uniform(-3, 3))
    frames, lengths_m = list(sim.keypoints()), placed(sim).column("step_length_m")

    factor = int(rng.integers(1, 9)) / 4
    size = {"image_width": int(1920 * factor), "image_height": int(1080 * factor)}
    scaled = edited(frames, lambda points: points * [factor, factor, 1], **size)
    assert placed(sim, lateral=scaled).column("step_length_m") == pytest.approx(lengths_m, abs=1e-5)

    other = {"left": "right", "right": "left"}
    steps = tuple(replace(step, side=other[step.side], direction=-step.direction) for step in sim.steps)
    mirrored = edited(frames, lambda points: points[MIRROR] * [-1, 1, 1] + [1920, 0, 0])
    assert placed(replace(sim, steps=steps), lateral=mirrored).column("step_length_m") == pytest.approx(
        lengths_m, abs=1e-5
    )


@pytest.mark.parametrize("seed", range(12))
def test_ragged_keypoints_raise_nothing_and_give_no_wild_length(seed):
    rng, sim = np.random.default_rng(seed), walk()
    lost = rng.random(len(JOINTS)) < 0.12

    def spoil(points):
        points[lost | (rng.random(len(JOINTS)) < rng.choice([0, 0.5, 1]))] = np.nan, np.nan, 0
        return points

    items = [*sim.cameras.values(), *edited(frontal(sim), spoil)][: [0, 1, None][seed % 3]]
    found = placed(sim, *items, lateral=edited(list(sim.keypoints()), spoil))
    known = np.isfinite(found.length_error_m)
    assert known.any() or found.scale.no_length
    allowed_m = 5 * np.hypot(found.column("step_length_sd_m"), 0.66 * found.scale.relative_sd)
    assert (np.abs(found.length_error_m) < allowed_m)[known].all()


def through_the_stage(items):
    stage = StepsStage(StepsSettings(), Person(height_m=1.7))
    segments = [segment for item in items for segment in stage.push(item)] + stage.flush()
    steps = [(s.heel_strike_s, s.step_length_m, s.step_width_m) for segment in segments for s in segment.steps]
    return np.array(steps), np.concatenate([segment.frontal.time_s for segment in segments]), segments[-1].scale


@pytest.mark.parametrize("seed", range(3))
def test_results_depend_neither_on_the_interleaving_nor_on_the_clock(seed):
    sim, rng, start_ns = walk(), np.random.default_rng(seed), 1_800_000_000 * 10**9
    frames = [*sim.keypoints(), *frontal(sim, 0.4)]
    steps, frontal_s, scale = through_the_stage([*sim.cameras.values(), *sorted(frames, key=lambda f: f.stamp_ns)])
    assert np.isfinite(steps[:, 2]).sum() >= 8
    assert (np.diff(frontal_s) > 0).all()

    blocks_ns = {view: rng.integers(1e8, 4e9) for view in (LATERAL, FRONTAL)}
    frames.sort(key=lambda f: (f.stamp_ns // blocks_ns[f.view] + 1) * blocks_ns[f.view])
    again = through_the_stage([*sim.cameras.values(), *(replace(f, stamp_ns=f.stamp_ns + start_ns) for f in frames)])
    np.testing.assert_allclose(again[0], steps, atol=1e-9)
    np.testing.assert_allclose(again[1], frontal_s, atol=1e-9)
    assert again[2] == scale


def test_frames_are_not_held_for_a_view_that_is_absent_or_gone():
    frames = list(walk(passes=4).keypoints())
    for early in ([], frontal(walk())[:30]):
        floor = Floor(Person())
        assert not any(floor.push(frame) for frame in early)
        released = [floor.push(frame) for frame in frames]
        assert [frame for batch in released for frame in batch] == frames
        assert all(len(batch) == 1 for batch in released[7 * 30 :])
    assert len(Floor(Person()).push(replace(frames[0], track_id=NOBODY))) == 1
