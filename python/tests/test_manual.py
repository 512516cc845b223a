import re
import subprocess
import sys

from conftest import ROOT


def test_the_samples_run_as_they_are_printed(tmp_path):
    pages = (ROOT / "docs/python.md").read_text() + (ROOT / "docs/columns.md").read_text()
    samples = re.findall("```python\n(.*?)```", pages, re.DOTALL)
    assert len(samples) >= 6
    for sample in samples:
        subprocess.run([sys.executable, "-c", sample], cwd=tmp_path, check=True)
