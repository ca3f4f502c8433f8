"""Stored assessments as CSV."""

import io
from collections.abc import Iterable, Iterator

from gait_pd.report.store import Resident, Store
from gait_pd.report.tables import WALK_COLUMNS, Table


def export_csv(store: Store, residents: Iterable[Resident]) -> Iterator[str]:
    """A row for each assessment, a resident at a time. It begins with the mark that tells Excel it is UTF-8."""
    text = io.StringIO()
    text.write("\N{ZERO WIDTH NO-BREAK SPACE}")
    table = Table(text, ["pseudonym", "recorded_at", "protocol", *WALK_COLUMNS])
    for resident in residents:
        table.write(store.walk_rows(resident))
        yield text.getvalue()
        text.seek(0)
        text.truncate()
    yield text.getvalue()
