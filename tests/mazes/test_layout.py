import pytest

from pacjax import mazes
from pacjax.mazes.pool import MazeOptions

CLEAN = "%%%%%\n%P.G%\n%%%%%\n"


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "mine.lay"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", " \t \n"),
        "\n  \n" + CLEAN + "\n \n",
        CLEAN.rstrip(),
        "  " + CLEAN.replace("\n", "\n  "),
        CLEAN.replace("G%", "G%%"),
    ],
)
def test_a_maze_as_people_save_it_loads_like_the_clean_one(saved, text):
    assert str(mazes.read(saved(text))) == CLEAN


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n%%%%%\n%P.%\n%%%%%", "line 3, column 5: short row"),
        ("%%%%%\n\n%P.G%\n%%%%%", "line 2, column 1: short row"),
        ("%%%%\n%P.%.%\n%%%%", "line 2, column 5: long row"),
        ("  %%%%%\n  %P.x%\n  %%%%%", "line 2, column 6: unknown character 'x'"),
        ("%%%%%\n%P\xa0.%\n%%%%%", r"line 2, column 3: unknown character '\\xa0'"),
        ("%%%%%\n%P.G.\n%%%%%", "line 2, column 5: the border is open"),
        ("%%%%%\n%P.G%\n%% %%", "line 3, column 3: the border is open"),
        ("%%%%%\n P.G%\n%%%%%", "line 2, column 1: the border is open"),
        ("%%%%%\n%P.G \n%%%%%", "line 2, column 5: the border is open"),
        ("%%%\n" * 129, "line 129, column 1: the maze is 3 x 129"),
        ("%" * 129, "line 1, column 129: the maze is 129 x 1"),
        ("%" * 1_000_000, "too long"),
        (" \n", "empty"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_a_faulty_maze_is_refused_with_its_place(saved, content, message):
    with pytest.raises(ValueError, match=f"mine.lay.*{message}"):
        mazes.read(saved(content))


def test_digits_past_four_are_floor():
    maze = mazes.parse("%%%%%%\n%1562%\n%%%%%%")
    assert maze.ghost_starts() == [(1, 1), (1, 4)]


def test_the_bundled_mazes_run_from_tiny_to_28_by_31():
    assert [mazes.resolve(name)[0].shape for name in mazes.bundled()] == [
        (6, 9),
        (9, 15),
        (11, 21),
        (19, 17),
        (31, 28),
    ]


def test_pools():
    assert mazes.resolve(["random:7", "random:1-2"]) == tuple(map(mazes.generate, (7, 1, 2)))
    assert len(set(mazes.resolve("random")) - set(mazes.resolve("random:0-99"))) == 256
    for source, message in [
        (["tiny", "small"], "one size"),
        ([], "not 0"),
        ("random:0-999999999", "to 4096"),
    ]:
        with pytest.raises(ValueError, match=message):
            mazes.resolve(source)


def test_a_self_contained_source_needs_no_file(saved):
    assert MazeOptions([saved(CLEAN), "tiny", "random:3"]).self_contained() == (CLEAN, "tiny", "random:3")
