import os
import subprocess
import sys

program = "import sys; print(sys._jit.is_available(), sys._jit.is_enabled())"
output = subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"PYTHON_JIT": "0"}, text=True)
assert output == f"{sys._jit.is_available()} False\n", output
assert sys._jit.is_available() or not sys._jit.is_enabled()
