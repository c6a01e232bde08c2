import re
from pathlib import Path

from tourcast.reading.settings import DataSettings
from tourcast.spec.reference import FILE, reference


def test_the_reference_is_current():
    written = (Path(__file__).parents[2] / FILE).read_text(encoding="utf-8")
    assert written == reference(), "Run: python -m tourcast.spec.reference"


def test_every_setting_of_a_section_is_listed():
    section = reference().partition("## `data`\n")[2].partition("\n## ")[0]
    assert re.findall(r"^\| `(\w+)`", section, re.M) == list(DataSettings.model_fields)
