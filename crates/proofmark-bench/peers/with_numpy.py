"""NumPy: a Python loop over time, with whole-array operations over the paths."""

import numpy as np

from problems import Floats, LogitPlay, QLearning, RobbinsMonro, Runner


def generator() -> np.random.Generator:
    return np.random.Generator(np.random.SFC64(1))


def robbins_monro(problem: RobbinsMonro) -> Runner:
    def run() -> Floats:
        rng, shape = generator(), (2, problem.paths)
        x, drift, noise = np.ones(shape), np.empty(shape), np.empty(shape)
        for n in range(problem.steps):
            np.matmul(problem.matrix, x, out=drift)
            if problem.nonlinear:
                drift /= np.sqrt(1 + np.einsum("ij,ij->j", x, x))
            if problem.gaussian:
                drift += rng.standard_normal(out=noise)
            else:
                bits = np.unpackbits(rng.bit_generator.random_raw(x.size // 64).view(np.uint8))
                drift += 2 * bits.view(np.int8).reshape(shape) - 1
            drift *= 1 / (n + 1)
            x += drift
        return x.T

    return run


def logit_play(problem: LogitPlay) -> Runner:
    def run() -> Floats:
        rng, actions, forms = generator(), problem.scores.shape[1], problem.forms()
        # The last running sum stays 1, and so does the first weight.
        sums, weights = np.ones((2, 2, actions, problem.paths))
        for n in range(problem.steps):
            np.exp(forms @ sums[::-1], out=weights[:, 1:])
            for action in range(1, actions):
                weights[:, action] += weights[:, action - 1]
            draws = rng.random((2, 1, problem.paths)) * weights[:, -1:]
            sums[:, :-1] += ((draws < weights[:, :-1]) - sums[:, :-1]) * (1 / (n + 2))
        return problem.frequencies(sums[:, :-1])

    return run


def q_learning(problem: QLearning) -> Runner:
    def run() -> Floats:
        rng, paths, actions, states = generator(), problem.paths, problem.actions, problem.states
        thresholds, jump_chances, sizes = problem.thresholds().T.copy(), problem.jump_chances(), problem.step_sizes()
        q, visits = np.zeros(paths * states * actions), np.zeros(paths * states * actions, dtype=np.int64)
        at, tables, row = np.zeros(paths, dtype=np.int64), np.arange(paths) * states * actions, np.arange(actions)
        for _ in range(problem.steps):
            draws = rng.random((4, paths))
            pair = at * actions + (draws[0] * actions).astype(np.int64)
            outcome = pair * problem.rewards.shape[1] + (draws[1] >= thresholds.take(pair, axis=1)).sum(axis=0)
            successor = problem.successors.take(outcome)
            best = q.take(tables + successor * actions + row[:, None]).max(axis=0)
            entry = tables + pair
            value, count = q.take(entry), visits.take(entry)
            q[entry] = value + sizes.take(count) * (problem.rewards.take(outcome) + problem.discount * best - value)
            visits[entry] = count + 1
            at = np.where(draws[2] < jump_chances.take(at), (draws[3] * states).astype(np.int64), successor)
        return q.reshape(paths, -1)

    return run
