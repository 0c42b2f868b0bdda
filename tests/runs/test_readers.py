"""Whatever is done to a file that users type or keep, its reader gives a result or a ValueError."""

import contextlib
import json
import warnings

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import pacjax
from pacjax import mazes
from pacjax.cli import _flags
from pacjax.games import GAMES
from pacjax.learn import LEARNERS
from pacjax.mazes import graph
from pacjax.runs.config import Config, option_groups
from pacjax.runs.folder import Run
from tests.helpers import ROOT, walled
from tests.runs.test_neat_config import CLEAN as NEAT_CONFIG

quick = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=120,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
NODES = "tiny 0 3 1 4 1 0 0 9 9\n0 0 0 -1 1 -1 -1 -1 -1\n1 1 0 -1 2 -1 0 0 -1\n2 2 0 -1 -1 -1 1 -1 0\n"
NODES += "3 1 4 -1 -1 -1 -1 -1 -1\n"
VALUES = st.recursive(
    st.one_of(
        st.booleans(), st.integers(), st.floats(), st.text(max_size=4), st.sampled_from([*GAMES, *LEARNERS])
    ),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=1),
    max_leaves=3,
)


@st.composite
def edited(draw, text):
    """The bytes of `text` after a few slips of the hand."""
    content = text.encode()
    pieces = st.sampled_from([*'%.oPG=14 \t\r\n-"[]{},#é', "99999999999", "nan", "\0"]).map(str.encode)
    for _ in range(draw(st.integers(1, 3))):
        first = draw(st.integers(0, len(content)))
        last = first + draw(st.sampled_from([0, 1, 1, 1, 7]))
        content = content[:first] + draw(pieces | st.binary(max_size=1)) + content[last:]
    return content


@contextlib.contextmanager
def result_or_clear_error():
    """A ValueError of ours is raised as such, and not by a library on the way."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except ValueError as error:
        frame = error.__traceback__
        while frame.tb_next:
            frame = frame.tb_next
        assert type(error) is ValueError and frame.tb_frame.f_globals["__name__"].startswith("pacjax"), error


@pytest.mark.parametrize("game", ["pacman", "dots", "mspacman", "capture"])
@quick
@given(content=edited(walled("1P.o.2", "3.%G.4")))
def test_a_maze(game, content, tmp_path):
    (tmp_path / "mine.lay").write_bytes(content)
    with result_or_clear_error():
        pacjax.make(game, maze=tmp_path / "mine.lay")
        assert mazes.parse(str(mazes.read(tmp_path / "mine.lay"))) == mazes.read(tmp_path / "mine.lay")


@quick
@given(content=edited(NODES))
def test_a_node_file(content, tmp_path):
    assert len(graph.parse(NODES).places) == 4
    (tmp_path / "a").write_bytes(content)
    with result_or_clear_error():
        pacjax.make("mspacman", maze=tmp_path)


def configure(path):
    game, options = _flags.parse_training("train", ["--recipe", str(path)])
    return Config.of(game, **options)


@quick
@given(
    content=edited(
        (ROOT / "train" / "snake-online.toml").read_text().partition("\ngame")[2].join(["game", ""])
    )
)
def test_a_recipe(content, tmp_path):
    (tmp_path / "mine.toml").write_bytes(content)
    with result_or_clear_error():
        configure(tmp_path / "mine.toml")


@quick
@given(
    data=st.data(), game=st.sampled_from(sorted(GAMES)), algo=st.sampled_from(sorted(LEARNERS)), value=VALUES
)
def test_a_run_config_with_any_value(data, game, algo, value, tmp_path):
    names = [name for group in option_groups(game, algo) for name in group.names()]
    name = data.draw(st.sampled_from(["game", "algo", "neat_config", "maze"]) | st.sampled_from(names))
    saved = {"format": 1, "train": {"game": game, "algo": algo, name: value}}
    (tmp_path / "config.json").write_text(json.dumps(saved))
    with result_or_clear_error():
        assert Run(tmp_path).config.flat()


@quick
@given(content=edited(NEAT_CONFIG))
def test_a_neat_config(content, tmp_path):
    (tmp_path / "config").write_bytes(content)
    with result_or_clear_error():
        Config.of("snake", neat_config=tmp_path / "config")
