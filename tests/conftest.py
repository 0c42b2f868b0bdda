import os
import tempfile
from importlib.metadata import version

# The tests spend their time compiling, and share the cores among processes.
flags = ["--xla_backend_optimization_level=0"]
if version("jaxlib").startswith("0.10."):
    flags.append("--xla_cpu_use_fusion_emitters=false")
os.environ["XLA_FLAGS"] = " ".join([*flags, os.environ.get("XLA_FLAGS", "")])
os.environ["JAX_NUM_CPU_DEVICES"] = "1"  # also in the commands that tests start
os.environ["JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS"] = "0.1"
if "PYTEST_XDIST_WORKER" not in os.environ:
    _cache = tempfile.TemporaryDirectory()  # for all processes of this run
    os.environ["JAX_COMPILATION_CACHE_DIR"] = _cache.name


def pytest_addoption(parser):
    parser.addoption("--exhaustive", action="store_true", help="try every learner on every observation kind")
