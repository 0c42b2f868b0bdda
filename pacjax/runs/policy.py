"""Policy files: the weights in safetensors, with what they belong to as JSON in its metadata."""

import dataclasses
import json
import os
from pathlib import Path
from typing import Any

import jax.numpy as jnp
import numpy as np
import safetensors
import safetensors.numpy
from flax.traverse_util import flatten_dict, unflatten_dict

from pacjax.core.options import Count, checked
from pacjax.games import game_type
from pacjax.learn.neat.graph import GraphOptions
from pacjax.learn.networks import InputOptions, NetworkOptions
from pacjax.learn.policy import Blueprint, Policy, Script
from pacjax.runs.files import FORMAT_VERSION, require_format, write_atomically

POLICY_FILE = "policy.safetensors"
_GENERATIONS = "generations"
_NETWORKS: dict[str, type[InputOptions]] = {"layers": NetworkOptions, "graph": GraphOptions}


def save(policy: Policy, path: Path, **notes: Any) -> None:
    kinds = {options: name for name, options in _NETWORKS.items()}
    header = {
        "format": FORMAT_VERSION,
        "kind": "script" if isinstance(policy.act, Script) else kinds[type(policy.act.network)],
        **dataclasses.asdict(policy.act),
        "game_version": game_type(policy.act.game).version,
        "trained_on": json.loads(policy.trained_on),
        **notes,
    }
    weights = {
        name: np.array(array, order="C") for name, array in flatten_dict(policy.params, sep="/").items()
    }
    write_atomically(path, safetensors.numpy.save(weights, {"pacjax": json.dumps(header)}))


def load(path: str | os.PathLike[str], generation: int | None = None) -> Policy:
    """The player in a run folder or a policy file; or the fittest member of a run's `generation`."""
    file = Path(path).expanduser()
    if generation is not None:
        kept = len(generation_files(file))
        if checked("generation", generation, Count) > kept:
            has = (
                f"generations 1 to {kept}" if kept else "no generations; give the folder of an evolution run"
            )
            raise ValueError(f"{path} has {has}")
        file = generation_file(file, generation)
    if not (file / POLICY_FILE).exists() and (seeds := sorted(file.glob(f"*/{POLICY_FILE}"))):
        raise ValueError(f"{path} holds several runs; choose one, such as {seeds[0].parent}")
    file = file / POLICY_FILE if file.is_dir() else file
    if not file.exists():
        raise ValueError(f"no policy at {file}")
    try:
        header = read_header(file)
        require_format(file, header)
        weights = {name: jnp.asarray(array) for name, array in safetensors.numpy.load_file(file).items()}
        return Policy(
            _plan(header), unflatten_dict(weights, sep="/"), trained_on=json.dumps(header["trained_on"])
        )
    except (safetensors.SafetensorError, json.JSONDecodeError, KeyError, TypeError) as error:
        raise ValueError(f"{file} is not a pacjax policy, or is damaged ({error})") from None


def read_header(file: Path) -> dict[str, Any]:
    with safetensors.safe_open(file, "numpy") as opened:
        return json.loads(opened.metadata()["pacjax"])


def generation_file(run: Path, number: int) -> Path:
    return run / _GENERATIONS / f"{number:06}.safetensors"


def generation_files(run: Path) -> list[Path]:
    return sorted((run / _GENERATIONS).glob("[0-9]*.safetensors"))


def _plan(header: dict[str, Any]) -> Blueprint | Script:
    if header["kind"] == "script":
        return Script(header["game"], header["seat"], header["player"])
    network = _NETWORKS[header["kind"]](**header["network"])
    task = header["game"], header["seat"], header["observation"], tuple(header["shape"])
    return Blueprint(*task, network, header.get("is_sampled", False))
