import numpy as np
import pytest

from pacjax.learn.returns import lambda_returns


@pytest.mark.parametrize("trace", [0, 0.7, 1])
def test_returns_follow_the_recursion_across_a_death_a_time_limit_and_the_rollouts_end(trace):
    gamma, death, time_limit, steps = 0.9, 2, 5, 9
    rewards, next_values = np.random.default_rng(0).normal(size=(2, steps))

    def expected(t):
        if t == death:
            return rewards[t]
        if t in (time_limit, steps - 1):
            return rewards[t] + gamma * next_values[t]
        return rewards[t] + gamma * ((1 - trace) * next_values[t] + trace * expected(t + 1))

    terminated, done = np.arange(steps) == death, np.isin(np.arange(steps), [death, time_limit])
    found = lambda_returns(rewards, next_values, terminated, done, gamma=gamma, trace=trace)
    np.testing.assert_allclose(found, [expected(t) for t in range(steps)], rtol=1e-5)
