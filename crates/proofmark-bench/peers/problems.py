"""The simulations that the benchmark hands to the peers, as JSON on standard input."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]
# Runs every path to its end, and gives the final states with a row for each path.
Runner = Callable[[], Floats]

JUMP_CHANCE = 1 / 64


@dataclass
class RobbinsMonro:
    """x <- x + (h(x) + noise) / (n + 1) in the plane, from (1, 1), with h(x) = Ax or Ax / sqrt(1 + |x|^2)."""

    paths: int
    steps: int
    matrix: Floats
    nonlinear: bool
    gaussian: bool


@dataclass
class LogitPlay:
    """scores[i, a, b] is player i's payoff for their action a against b, less that of their first action, over the
    temperature. The first action thus has weight 1, and no score is large enough to overflow.
    """

    paths: int
    steps: int
    scores: Floats

    def forms(self) -> Floats:
        """The peers keep running sums of the frequencies, without the last. Each later action's expected score is
        affine in the rival's: these are its factors, and then its constant.
        """
        return -np.diff(self.scores[:, 1:], axis=2, append=0.0)

    def frequencies(self, sums: Floats) -> Floats:
        """From running sums by player, action and path."""
        return np.diff(sums, axis=1, prepend=0.0, append=1.0).reshape(-1, self.paths).T


@dataclass
class QLearning:
    """One walker for each path, with random actions and step visits^-exponent.

    The tables have a row for each state-action pair and a column for each of its outcomes. After a step the walker
    jumps to a random state with JUMP_CHANCE, or surely if it was in an absorbing state.
    """

    paths: int
    steps: int
    actions: int
    discount: float
    exponent: float
    probabilities: Floats
    successors: Indices
    rewards: Floats

    @property
    def states(self) -> int:
        return len(self.rewards) // self.actions

    def thresholds(self) -> Floats:
        return np.ascontiguousarray(self.probabilities.cumsum(axis=1)[:, :-1])

    def jump_chances(self) -> Floats:
        stays = self.successors.reshape(self.states, -1) == np.arange(self.states)[:, None]
        return np.where(stays.all(axis=1), 1.0, JUMP_CHANCE)

    def step_sizes(self) -> Floats:
        return np.arange(1.0, self.steps + 1) ** -self.exponent
