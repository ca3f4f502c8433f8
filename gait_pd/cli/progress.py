"""The progress bar."""

import sys
from collections.abc import Iterator

from gait_pd.items.stream import Item
from gait_pd.sources.recording import Recording


def with_progress(recording: Recording) -> Iterator[Item]:
    """The recording's items, with a bar of the seconds read if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield from recording
        return
    from tqdm import tqdm

    layout = "{percentage:3.0f}%|{bar}| {n:.0f}/{total:.0f} s of recording, {remaining} left"
    total, first_ns = max(recording.duration_s, 0.1), None
    with tqdm(total=total, bar_format=layout, leave=False, delay=0.3) as bar:
        for item in recording:
            if (stamp_ns := getattr(item, "stamp_ns", None)) is not None:
                first_ns = stamp_ns if first_ns is None else first_ns
                bar.update(max(0.0, min(total, (stamp_ns - first_ns) / 1e9) - bar.n))
            yield item
