"""Policy files: the weights in safetensors, with what they belong to as JSON in its metadata."""

import dataclasses
import json
import os
from pathlib import Path

import jax.numpy as jnp
import numpy as np
import safetensors
import safetensors.numpy
from flax.traverse_util import flatten_dict, unflatten_dict

from pacjax.games import game_type
from pacjax.learn.networks import NetworkOptions
from pacjax.learn.policy import Blueprint, Policy
from pacjax.runs.files import FORMAT_VERSION, require_format, write_atomically

POLICY_FILE = "policy.safetensors"


def save(policy: Policy, path: Path) -> None:
    header = {
        "format": FORMAT_VERSION,
        **dataclasses.asdict(policy.act),
        "game_version": game_type(policy.act.game).version,
        "trained_on": json.loads(policy.trained_on),
    }
    weights = {name: np.asarray(array) for name, array in flatten_dict(policy.params, sep="/").items()}
    write_atomically(path, safetensors.numpy.save(weights, {"pacjax": json.dumps(header)}))


def load(path: str | os.PathLike[str]) -> Policy:
    """The player in a run folder or a policy file."""
    file = Path(path).expanduser()
    file = file / POLICY_FILE if file.is_dir() else file
    if not file.exists():
        raise ValueError(f"no policy at {file}")
    try:
        with safetensors.safe_open(file, "numpy") as opened:
            header = json.loads(opened.metadata()["pacjax"])
            weights = {name: jnp.asarray(opened.get_tensor(name)) for name in opened.keys()}  # noqa: SIM118
        require_format(file, header)
        network = NetworkOptions(**header["network"])
        blueprint = Blueprint(
            header["game"], header["seat"], header["observation"], tuple(header["shape"]), network
        )
        return Policy(
            blueprint, unflatten_dict(weights, sep="/"), trained_on=json.dumps(header["trained_on"])
        )
    except (safetensors.SafetensorError, json.JSONDecodeError, KeyError, TypeError) as error:
        raise ValueError(f"{file} is not a pacjax policy, or is damaged ({error})") from None
