import re
import subprocess
import sys

from conftest import ROOT


def test_the_samples_run_as_they_are_printed(tmp_path):
    samples = re.findall("```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert len(samples) >= 5
    for sample in samples:
        subprocess.run([sys.executable, "-c", sample], cwd=tmp_path, check=True)
