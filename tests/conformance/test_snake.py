import numpy as np

import pacjax


def test_random_snake_scores_as_in_the_original():
    result = pacjax.evaluate("snake", "random", 100_000)
    assert abs(result.mean_score - 0.197) < 4 * np.hypot(0.003, result.stderr)
    assert abs(result.mean_length - 5.46) < 4 * np.hypot(0.02, result.length_stderr)
