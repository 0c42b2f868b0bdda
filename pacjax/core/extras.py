"""Libraries that only some users install."""

from importlib import import_module
from typing import Any


def import_extra(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError:
        advice = f'in the folder of pacjax, run: pip install ".[{extra}]"'
        raise ModuleNotFoundError(f"this needs {module}, which is not installed; {advice}") from None
