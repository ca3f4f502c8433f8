"""Serving the operator's page."""

import os
from pathlib import Path
from typing import Any

import waitress

from gait_pd.errors import InputError
from gait_pd.report.access import check_token
from gait_pd.report.page import create_app
from gait_pd.report.session import Assessor, Session
from gait_pd.report.settings import OperatorSettings
from gait_pd.report.store import Store, default_path


def create_server(settings: OperatorSettings, assessor: Assessor) -> Any:
    """A waitress server, listening but not yet `run`, whose page drives this client of the `assess` action."""
    token = os.environ.get("GAIT_PD_TOKEN", "")  # not a parameter, which any node could read
    check_token(settings.host, token)
    store = Store(Path(settings.store).expanduser() if settings.store else default_path())
    app = create_app(Session(store, assessor), token)
    try:
        return waitress.create_server(app, host=settings.host, port=settings.port, max_request_body_size=16_384)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot listen on {settings.host} port {settings.port}: {error}") from None
