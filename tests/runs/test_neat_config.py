import pytest

from pacjax.learn.neat.options import NEATOptions
from pacjax.runs.config import Config
from pacjax.runs.neat_config import read_neat_config
from tests.helpers import reference_files

CLEAN = """[NEAT]
pop_size = 40
fitness_threshold = 3.9
[DefaultGenome]
activation_options = relu tanh
initial_connection = partial_direct 0.5
feed_forward = True
[DefaultReproduction]
elitism = 2
"""


@pytest.fixture
def read(tmp_path):
    def save_and_read(text):
        (tmp_path / "config").write_bytes(text.encode())
        return read_neat_config(tmp_path / "config")

    return save_and_read


def test_settings_become_options_and_flags_override_them(read, tmp_path):
    read(CLEAN)
    learner = Config.of("snake", neat_config=tmp_path / "config", elitism=1).learner
    assert (learner.population, learner.initial_links, learner.elitism) == (40, 0.5, 1)
    assert (learner.activation_options, learner.fitness_threshold) == (("relu", "tanh"), 3.9)


@pytest.mark.parametrize(
    "text", ["\ufeff" + CLEAN.replace("\n", " \r\n"), CLEAN.replace("\n", " # why\n  "), CLEAN.strip()]
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, text):
    assert read(text) == read(CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("True", "False", "not supported: feed_forward = False"),
        ("partial_direct 0.5", "fs_neat", "not supported: initial_connection"),
        ("relu tanh", "relu cube", "activation 'cube'"),
        ("40", "many", "population must be"),
        ("[NEAT]", "", "not a neat-python config"),
    ],
)
def test_what_cannot_be_honoured_is_named(read, old, new, message):
    with pytest.raises(ValueError, match=message):
        read(CLEAN.replace(old, new))


def test_a_setting_with_no_effect_is_named(read):
    with pytest.warns(UserWarning, match="no effect here: elitsm"):
        read(CLEAN.replace("elitism", "elitsm"))


@pytest.mark.filterwarnings("ignore:.*no effect")
@pytest.mark.parametrize("path", reference_files("dots/neat_config.txt"))
def test_the_defaults_are_those_of_neat_pacman(path):
    assert NEATOptions(**read_neat_config(path)) == NEATOptions(population=750, fitness_threshold=9999)
