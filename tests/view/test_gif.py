import io

import numpy as np
from PIL import Image, ImageSequence

import pacjax
from pacjax.core.rollout import watch
from tests.helpers import KEY


def test_a_gif_shows_each_state_with_no_trace_of_the_last_and_a_notebook_shows_it():
    replay, env = pacjax.replay("dots", "random", max_frames=30), pacjax.make("dots")
    frames = ImageSequence.Iterator(Image.open(io.BytesIO(replay.gif)))
    for frame, (state, _) in zip(frames, watch(env, env.player("random"), KEY), strict=False):
        true = np.asarray(env.render(state, frame.width // env.game.board.width), int)
        assert np.abs(np.asarray(frame.convert("RGB"))[: len(true)] - true).max() < 64
    assert replay.outcome.steps == 29 and 'src="data:image/gif;base64,R0lGOD' in replay._repr_html_()
