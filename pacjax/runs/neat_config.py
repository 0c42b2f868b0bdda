"""Reads a neat-python config file as options of our NEAT."""

import configparser
import warnings
from pathlib import Path
from typing import Any

from pacjax.learn.neat.options import NEATOptions
from pacjax.runs.files import read_text

_BOOLEANS = configparser.ConfigParser.BOOLEAN_STATES
_RENAMED = {"pop_size": "population"}

# What neat-python assumes where its file is silent, and our own defaults differ.
_ASSUMED = {
    "initial_links": 0.0,
    "activation_default": "random",
    "species_fitness_func": "mean",
    "max_stagnation": 15,
    "species_elitism": 0,
    "elitism": 0,
    "survival_threshold": 0.2,
}

# Settings that would make it another algorithm, with the values that describe ours.
_FIXED: dict[str, tuple[Any, ...]] = {
    "feed_forward": (True,),
    "fitness_criterion": ("max",),
    "aggregation_default": ("sum", "random", "none"),
    "aggregation_options": ("sum",),
    "enabled_default": (True,),
    "enabled_rate_to_true_add": (0,),
    "enabled_rate_to_false_add": (0,),
    "single_structural_mutation": (False,),
    "structural_mutation_surer": (False, "default"),
    **{f"{trait}_init_type": ("gaussian", "normal") for trait in ("weight", "bias", "response")},
}

# For each `initial_connection`: the share of links if it names none, and whether inputs reach outputs.
_CONNECTIONS = {
    "unconnected": (0.0, False),
    **{f"full{way}": (1.0, way == "_direct") for way in ("", "_nodirect", "_direct")},
    **{f"partial{way}": (None, way == "_direct") for way in ("", "_nodirect", "_direct")},
}


def read_neat_config(path: Path) -> dict[str, Any]:
    """Raises a ValueError for settings that it cannot honour, and warns of those that have no effect."""
    parser = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=("#", ";"))
    try:
        parser.read_string("\n".join(map(str.strip, read_text(path).splitlines())), str(path))
    except configparser.Error as error:
        raise ValueError(f"{path}: not a neat-python config: {error}") from None
    if not parser.has_section("NEAT"):
        raise ValueError(f"{path}: not a neat-python config: it has no [NEAT] section")
    texts = {name: text for section in parser.values() for name, text in section.items()}

    options: dict[str, Any] = dict(_ASSUMED)
    refused, unused = [], []
    for name, text in texts.items():
        value = _typed(text)
        if name == "initial_connection" and (links := _initial_links(text)):
            options |= links
        elif name == "activation_options":
            options[name] = tuple(text.split())
        elif (own := _RENAMED.get(name, name)) in NEATOptions.names():
            options[own] = value
        elif name in _FIXED or name == "initial_connection":
            refused += [f"{name} = {text}"] * (value not in _FIXED.get(name, ()))
        elif name != "no_fitness_termination" and (name, value) != ("reset_on_extinction", True):
            unused.append(name)
    if _typed(texts.get("no_fitness_termination", "no")):
        options.pop("fitness_threshold", None)

    if refused:
        raise ValueError(f"{path}: not supported: {'; '.join(refused)}")
    try:
        NEATOptions(**options)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    if unused:
        warnings.warn(f"{path}: these settings have no effect here: {', '.join(unused)}", stacklevel=2)
    return options


def _typed(text: str) -> Any:
    try:
        return float(text)
    except ValueError:
        return _BOOLEANS.get(text.lower(), text.lower())


def _initial_links(text: str) -> dict[str, Any]:
    kind, *given = text.split() or [""]
    if kind not in _CONNECTIONS or len(given) != (_CONNECTIONS[kind][0] is None):
        return {}
    share, direct = _CONNECTIONS[kind]
    return {"initial_links": _typed(given[0]) if given else share, "direct_links": direct}
