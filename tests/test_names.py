import re
from collections import Counter
from pathlib import Path

import halfsaid


def test_no_two_classes_share_a_name():
    code = "".join(path.read_text("utf-8") for path in Path(halfsaid.__file__).parent.rglob("*.py"))
    names = Counter(re.findall(r"^class ([A-Z]\w*)", code, re.MULTILINE))
    assert "Match" in names
    assert [name for name, count in names.items() if count > 1] == []
