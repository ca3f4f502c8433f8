"""gait-pd calibrate"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Hashable
from contextlib import closing
from itertools import islice
from math import degrees, isfinite, radians
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from gait_pd.calibration.board import SHEETS, SIDE_MM, find_sheets, write_board
from gait_pd.calibration.fit import Sightings, calibrate
from gait_pd.cli.options import check_not_input
from gait_pd.errors import InputError
from gait_pd.items.keypoints import VIEWS
from gait_pd.sources.camera_file import read_camera_file, write_camera_file
from gait_pd.sources.images import check_size
from gait_pd.sources.video import Video
from gait_pd.steps.floor.optics import rotation

MAX_PICTURES = 5  # a view
VIDEO_FRAMES = 9  # whose median stands for a clip
PICTURES = ".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--board", type=Path, metavar="OUT.pdf", help=f"write the {SHEETS} sheets to print")
    for view in VIEWS:
        add(f"--{view}", type=Path, nargs="+", default=[], metavar="FILE", help="a picture or clip of each layout")
        add(f"--{view}-lens", type=Path, metavar="YAML", help="a camera file for the lens, which is else estimated")
    add("--side-mm", type=float, metavar="MM", help=f"the black square's side as measured; about {SIDE_MM} on A4")
    add(
        "--at",
        type=float,
        nargs=3,
        default=(0.0, 0.0, 0.0),
        metavar=("X_M", "Y_M", "YAW_DEG"),
        help="on a robot, where the lateral camera is on the base and which way it looks",
    )
    add("--out", type=Path, default=Path(), metavar="DIR", help="where to write lateral.yaml and frontal.yaml")


def run(args: Namespace) -> int:
    if args.board:
        if args.board.suffix.lower() != ".pdf" or args.lateral or args.frontal:
            raise InputError("--board takes the name of a .pdf file to write, and no pictures")
        write_board(args.board)
        print(f"{args.board}: print it, spread the sheets over the walkway and take a picture with each camera")
        return 0
    if not args.lateral:
        raise InputError("give --lateral with a picture of the sheets on the floor, or --board to print them")
    if args.frontal and len(args.frontal) != len(args.lateral):
        raise InputError("give as many frontal pictures as lateral ones: one of each for a layout, in the same order")
    if len(args.lateral) > MAX_PICTURES:
        raise InputError(f"{len(args.lateral)} pictures are more than the limit of {MAX_PICTURES} a view")
    if args.side_mm is None or not 50 <= args.side_mm <= 2000:
        raise InputError("give --side-mm, from 50 to 2000: measure the black square's side, as printers rescale")
    if not all(map(isfinite, args.at)) or max(map(abs, args.at[:2])) > 100:
        raise InputError("--at takes metres, metres and degrees")
    given = {view: (getattr(args, view), getattr(args, f"{view}_lens")) for view in VIEWS if getattr(args, view)}
    outputs = [args.out / f"{view}.yaml" for view in given]
    check_not_input(outputs, [path for paths, lens in given.values() for path in (*paths, lens) if path])
    views = [_sightings(view, *files) for view, files in given.items()]
    results = calibrate(views, args.side_mm / 1000, (*args.at[:2], radians(args.at[2])))
    args.out.mkdir(parents=True, exist_ok=True)
    for path, result in zip(outputs, results, strict=True):
        camera = result.camera
        assert camera.translation is not None and camera.rotation_xyzw is not None
        write_camera_file(path, camera)
        down_deg = -degrees(np.arcsin(rotation(camera.rotation_xyzw)[2, 2]))
        print(
            f"{path}: {camera.translation[2]:.2f} m above the floor, looking {down_deg:.1f} degrees down;"
            f" {result.sheets} sheets fit within {result.residual_px:.2f} pixels; lengths within {result.doubt:.1%}"
        )
    print("Check the heights with a tape, and calibrate again whenever a camera is moved.", file=sys.stderr)
    return 0


def _sightings(view: str, paths: list[Path], lens_path: Path | None) -> Sightings:
    lens = read_camera_file(lens_path, view) if lens_path else None
    size, source = ((lens.image_width, lens.image_height), lens_path) if lens else (None, paths[0])
    sheets: dict[Hashable, np.ndarray] = {}
    for layout, path in enumerate(paths):
        grey = _grey(path)
        height, width = grey.shape
        if (size := size or (width, height)) != (width, height):
            raise InputError(f"{path} is {width}x{height}, but {source} is {size[0]}x{size[1]}")
        sheets |= {(layout, number): corners for number, corners in find_sheets(grey).items()}
    return Sightings(view, (width, height), lens, sheets)


def _grey(path: Path) -> np.ndarray:
    if path.suffix.lower() not in PICTURES:
        with closing(iter(Video(path))) as frames:  # type: ignore[type-var]
            greys = [np.asarray(Image.fromarray(frame.rgb()).convert("L")) for frame in islice(frames, VIDEO_FRAMES)]
        return np.median(greys, axis=0).astype(np.uint8)
    try:
        with Image.open(path) as image:
            check_size(*image.size, str(path))
            return np.asarray(ImageOps.exif_transpose(image).convert("L"))
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(f"cannot read the picture {path}: {error}") from None
