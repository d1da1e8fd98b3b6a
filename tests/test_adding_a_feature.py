"""The manual's worked example, applied to a copy of the source."""

import re
import shutil
import subprocess
import sys

from tests.reference import ROOT

# In each list's file: the line to put first, and the text before which the feature's entry goes.
LISTS = {
    "common/messages/__init__.py": ("from common.messages import age", None, None),
    "common/bus/topics/__init__.py": ("from common.bus.topics.age import *", None, None),
    "services/sim/features/__init__.py": (
        "from services.sim.features.age import AgeFeature",
        "    RawFeature,",
        "AgeFeature,",
    ),
    "drudge/bots/bot.py": ("from drudge.bots.verbs.age import AgeVerbs", "    VitalsVerbs,", "AgeVerbs,"),
    "services/view/panels/__init__.py": (
        "from services.view.panels.age import AgePanel",
        "    HelpPanel,",
        "AgePanel,",
    ),
    "practice_realm/server/rules/__init__.py": (
        "from practice_realm.server.rules.age import AgeRule",
        "    ChatRule,",
        "AgeRule,",
    ),
}


def test_the_example_works_and_touches_only_the_files_that_it_names(tmp_path):
    for folder in ("common", "services", "practice_realm", "drudge", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("expected", "*.pcap"))
    page = (ROOT / "docs" / "adding-a-feature.md").read_text(encoding="utf-8")
    for name, code in re.findall(r"```python\n# (\S+)\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(code, encoding="utf-8")
    for name, (first_line, neighbour, entry) in LISTS.items():
        assert f"`{name}`" in page
        text = (tmp_path / name).read_text(encoding="utf-8")
        text = text.replace(neighbour, entry + neighbour) if neighbour else text
        (tmp_path / name).write_text(f"{first_line}\n{text}", encoding="utf-8")
    check = "import services.view.panels, pytest; exit(pytest.main(['-q', 'tests/drudge/test_age.py']))"
    result = subprocess.run([sys.executable, "-c", check], cwd=tmp_path, capture_output=True, text=True)
    assert "1 passed" in result.stdout, result.stdout + result.stderr
