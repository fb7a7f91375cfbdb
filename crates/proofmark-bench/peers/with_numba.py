"""Numba: compiled loops with fast maths. Where the paths are the inner loop, LLVM vectorises it."""

import math

import numpy as np
from numba import njit

from problems import Floats, Indices, LogitPlay, QLearning, RobbinsMonro, Runner
from with_numpy import generator

compiled = njit(fastmath=True, error_model="numpy")


def robbins_monro(problem: RobbinsMonro) -> Runner:
    nonlinear, gaussian = problem.nonlinear, problem.gaussian

    @compiled
    def run(rng: np.random.Generator, matrix: Floats, paths: int, steps: int) -> Floats:
        a, b, c, d = matrix.ravel()
        xs, ys = np.ones(paths), np.ones(paths)
        normals, words = np.empty((2, paths)), np.empty(paths, dtype=np.uint64)
        for n in range(steps):
            if gaussian:
                normals = rng.standard_normal((2, paths))
            elif n % 32 == 0:
                words = rng.integers(0, 2**64 - 1, paths, dtype=np.uint64, endpoint=True)
            size, first_bit, second_bit = 1 / (n + 1), np.uint64(1 << (n % 32)), np.uint64(1 << (32 + n % 32))
            for i in range(paths):
                x, y = xs[i], ys[i]
                damping = 1 / math.sqrt(1 + x * x + y * y) if nonlinear else 1.0
                u = normals[0, i] if gaussian else (1.0 if words[i] & first_bit else -1.0)
                v = normals[1, i] if gaussian else (1.0 if words[i] & second_bit else -1.0)
                xs[i] = x + size * ((a * x + b * y) * damping + u)
                ys[i] = y + size * ((c * x + d * y) * damping + v)
        return np.column_stack((xs, ys))

    return lambda: run(generator(), problem.matrix, problem.paths, problem.steps)


def logit_play(problem: LogitPlay) -> Runner:
    last = problem.scores.shape[1] - 1

    @compiled
    def run(rng: np.random.Generator, forms: Floats, paths: int, steps: int) -> Floats:
        sums, weights, draws = np.ones((paths, 2, last)), np.empty((2, last)), np.empty(2)
        for n in range(steps):
            size = 1 / (n + 2)
            for path in range(paths):
                for player in range(2):
                    total = 1.0
                    for a in range(last):
                        score = forms[player, a, last]
                        for b in range(last):
                            score += forms[player, a, b] * sums[path, 1 - player, b]
                        weights[player, a] = total
                        total += math.exp(score)
                    draws[player] = rng.random() * total
                for player in range(2):
                    for a in range(last):
                        sums[path, player, a] += size * ((draws[player] < weights[player, a]) - sums[path, player, a])
        return sums.transpose(1, 2, 0)

    return lambda: problem.frequencies(run(generator(), problem.forms(), problem.paths, problem.steps))


def q_learning(problem: QLearning) -> Runner:
    paths, steps, states, actions = problem.paths, problem.steps, problem.states, problem.actions
    discount, outcomes = problem.discount, problem.rewards.shape[1]

    @compiled
    def run(
        rng: np.random.Generator, thresholds: Floats, successors: Indices, rewards: Floats, jumps: Floats, sizes: Floats
    ) -> Floats:
        tables = np.zeros((paths, states * actions))
        for path in range(paths):
            q, visits, at = tables[path], np.zeros(states * actions, dtype=np.int64), 0
            for _ in range(steps):
                # The whole part of a draw picks the action or the state, and its fraction is a second draw.
                draw = rng.random() * actions
                pair, outcome = at * actions + int(draw), 0
                for k in range(outcomes - 1):
                    outcome += draw - int(draw) >= thresholds[pair, k]
                successor = successors[pair, outcome]
                best = q[successor * actions]
                for action in range(1, actions):
                    best = max(best, q[successor * actions + action])
                q[pair] += sizes[visits[pair]] * (rewards[pair, outcome] + discount * best - q[pair])
                visits[pair] += 1
                draw = rng.random() * states
                at = int(draw) if draw - int(draw) < jumps[at] else successor
        return tables

    tables = (problem.thresholds(), problem.successors, problem.rewards, problem.jump_chances(), problem.step_sizes())
    return lambda: run(generator(), *tables)
