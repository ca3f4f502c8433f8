from datetime import datetime

import pytest
from assessed import assessed, with_values

from gait_pd.cli.main import main
from gait_pd.report.store import Store


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path / "store")
    for name, month, speed in (("Robin", 1, 1.2), ("Robin", 6, 0.9), ("Wren", 1, 1.0)):
        walk = with_values(assessed(), step_velocity_mps=speed)
        store.save(store.add(name), datetime(2026, month, 1), "walk", walk)
    return store


def history(store, *words):
    return main(["history", *map(str, words), "--store", str(store.path)])


def test_list_shows_the_change(store, capsys):
    assert history(store, "list", "robin") == 0
    assert "Changed: down 0.30 m/s" in capsys.readouterr().out
    assert history(store, "list", "Lark") == 2


def test_export_is_private_and_spares_the_store(store, tmp_path):
    assert history(store, "export", "-o", tmp_path / "all.csv") == 0
    assert len((tmp_path / "all.csv").read_text().splitlines()) == 4
    assert (tmp_path / "all.csv").stat().st_mode & 0o777 == 0o600
    assert history(store, "export", "-o", store.path) == 2


def test_delete_needs_a_yes(store):
    assert history(store, "delete", "Robin") == 2
    assert len(store.residents()) == 2
    assert history(store, "delete", "Robin", "--yes") == 0
    assert [resident.pseudonym for resident in store.residents()] == ["Wren"]
