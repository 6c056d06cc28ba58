import re
from pathlib import Path


def test_the_example_in_the_manual_runs():
    manual = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text("utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    names = {}
    exec(example, names)
    assert names["again"].outcome().winners
