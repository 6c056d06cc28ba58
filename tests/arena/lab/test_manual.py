import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[3] / "docs"


@pytest.mark.model
def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    manual = "".join((DOCS / page).read_text("utf-8") for page in ("strategies.md", "lab.md"))
    for example in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(example, names)
    assert not names["result"].failures
    assert list(names["result"].trials) == ["first_theme", "moody", "Mumbler", "balanced"]
    assert (tmp_path / "lab" / "report.html").is_file()
