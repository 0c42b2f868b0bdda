"""How files are read, written and versioned."""

import os
from pathlib import Path
from typing import Any

FORMAT_VERSION = 1


def write_atomically(path: Path, content: bytes) -> None:
    """A reader, or a crash, finds the old file or the whole new one."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None


def remove_drafts(folder: Path) -> None:
    """Those that a killed process left, in a folder in which no other is writing."""
    for draft in folder.rglob(".*.[0-9]*.tmp"):
        draft.unlink()


def read_text(path: Path) -> str:
    """Of a file that somebody typed."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path}: not UTF-8 text; save the file as UTF-8") from None


def require_format(path: Path, header: dict[str, Any]) -> None:
    if header["format"] != FORMAT_VERSION:
        raise ValueError(
            f"{path} has format {header['format']}, but this pacjax reads {FORMAT_VERSION}; upgrade it"
        )
