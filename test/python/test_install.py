import shutil
import subprocess
import sys
from pathlib import Path

import ood_lens

USE_WITH_PYTORCH_ALONE = """
import sys
sys.modules.update(transformers=None, lightning=None, scipy=None, sklearn=None, numpy=None)
import ood_lens, torch
probe = ood_lens.Probe("run", torch.nn.Linear(2, 2))
print(len(probe.log_measures(0, (torch.eye(2), torch.arange(2)))), ood_lens.__file__)
"""


def test_pip_installs_a_package_that_needs_only_pytorch(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(Path(ood_lens.__file__).parents[1], source)
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "--target", site, source], check=True
    )
    output = subprocess.check_output(
        [sys.executable, "-c", USE_WITH_PYTORCH_ALONE], cwd=site, text=True
    )
    count, location = output.strip().split(maxsplit=1)
    assert int(count) >= 40
    assert Path(location).samefile(site / "ood_lens" / "__init__.py")
