import os
import subprocess
import sys

KERNEL = """
from storygraph.compiled import kernel

@kernel
def double(number):
    return 2 * number

print(double(21))
"""


def test_an_empty_cache_file_is_compiled_again(tmp_path):
    (script := tmp_path / "doubling.py").write_text(KERNEL)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    for _ in range(2):
        assert subprocess.run([sys.executable, script], env=environment, capture_output=True).stdout.strip() == b"42"
        (index,) = tmp_path.rglob("*.nbi")
        index.write_bytes(b"")
