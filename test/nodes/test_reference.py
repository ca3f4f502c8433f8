from pathlib import Path

from gait_pd.nodes.reference import reference


def test_the_reference_page_is_current():
    page = Path(__file__).parents[2] / "docs" / "reference.md"
    assert page.read_text() == reference(), "run: python -m gait_pd.nodes.reference > docs/reference.md"
