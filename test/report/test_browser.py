"""The operator's page and the report in a real browser."""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
from dataclasses import replace
from datetime import datetime
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from assessed import assessed, with_values

from gait_pd.items.keypoints import LATERAL
from gait_pd.items.results import Screening
from gait_pd.measures.catalogue import CATALOGUE
from gait_pd.report.printable import report_html
from gait_pd.report.store import Store
from gait_pd.simulator import HEALTHY, simulate
from gait_pd.sources.keypoint_file import write_keypoint_file

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
PATIENCE_MS = 90_000


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("needs chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture(scope="module")
def device(tmp_path_factory):
    """The address and the store of `gait-pd serve`, whose camera is a recording of quick steps."""
    pytest.importorskip("gait_pd.msg")
    folder = tmp_path_factory.mktemp("device")
    write_keypoint_file(
        folder / "walk.npz",
        simulate(replace(HEALTHY, cadence_spm=125, step_length_m=0.45), passes=6).keypoints(LATERAL),
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "gait_pd.cli", "serve", "walk.npz", f"--port={port}", "--store=store"]
    environment = {**os.environ, "ROS_DOMAIN_ID": "97"}
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any(f"127.0.0.1:{port}" in line for line in server.stderr)
            yield f"http://127.0.0.1:{port}", Store(folder / "store")
        finally:
            server.terminate()


def test_a_whole_assessment_against_the_running_graph(browser, device):
    address, store = device
    page = browser.new_page(viewport={"width": 820, "height": 1180}, has_touch=True)
    page.set_default_timeout(PATIENCE_MS)
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(address)
    page.get_by_label("Pseudonym").fill("Robin")
    page.get_by_role("button", name="Add resident").tap()
    page.get_by_label("Stick").tap()
    page.get_by_role("button", name="Start").tap()
    expect(page.locator("#skeleton line.left").first).to_be_attached(timeout=PATIENCE_MS)
    expect(page.locator("#count")).to_contain_text(re.compile(r"[1-9]\d* of 30 steps"), timeout=PATIENCE_MS)
    page.wait_for_url("**/assessments/1")
    expect(page.locator(".lead")).to_contain_text("steps a minute")

    page.get_by_text("Add or correct details").tap()
    page.get_by_label("Height in cm").fill(f"{100 * HEALTHY.height_m:g}")
    page.get_by_role("button", name="Update the result").tap()
    expect(page.locator(".lead")).to_contain_text("m/s")
    page.get_by_role("link", name="Open the report").tap()
    expect(page.locator("h1")).to_contain_text("Robin")

    assessment = store.record(1).assessment
    assert assessment.person.walking_aid == "stick"
    assert assessment.measure("cadence_spm").value == pytest.approx(125, rel=0.03)
    assert assessment.measure("step_time_variability_s").value >= 0  # which takes 30 steps
    assert errors == []
    assert all(url.startswith(address) for url in requests)


def test_another_site_in_the_same_browser_can_neither_read_nor_drive_it(browser, device, tmp_path):
    address, store = device
    resident = store.add("Wren")
    (tmp_path / "index.html").write_text(f'<form method="post" action="{address}/residents/{resident}/delete"></form>')
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{other.server_port}")
        assert page.evaluate("url => fetch(url).then(r => r.text(), () => 'refused')", address) == "refused"
        with page.expect_navigation() as navigation:
            page.evaluate("document.forms[0].submit()")
        other.shutdown()
    assert navigation.value.status == 403
    assert store.resident(resident)


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_fullest_report_prints_on_one_page(browser, paper):
    pypdf = pytest.importorskip("pypdf")
    walk = with_values(assessed(passes=6), walking_aid="stick", medication="off", age_y=81, sex="f")
    measures = [
        m
        if m.name in ("step_width_m", "step_width_variability_m")
        else replace(m, value=2.5, uncertainty=0.1, reason="")
        for m in walk.measures
    ]
    drivers = "short steps", "little arm swing", "a stooped posture"
    flag = Screening("parkinsonian", 0.9, "", drivers, ("one@0123456789ab",) * 3, 0.8, 0.9, simulated=True)
    assert {measure.name for measure in measures} == set(CATALOGUE)
    page = browser.new_page()
    notes = ["the file ends early: 75 of 271 frames could be read", "the recording holds 2 separate walks"]
    page.set_content(report_html(replace(walk, measures=measures, screening=flag), "W" * 40, datetime.now(), notes))
    assert len(pypdf.PdfReader(io.BytesIO(page.pdf(format=paper))).pages) == 1
