"""JAX: one compiled loop over time, with array operations over the paths, in double precision."""

from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax, random

from problems import Floats, LogitPlay, QLearning, RobbinsMonro, Runner

jax.config.update("jax_enable_x64", True)


def runner(simulate: Callable[[Array], Array]) -> Runner:
    compiled = jax.jit(simulate)
    return lambda: np.asarray(compiled(random.key(1)))


def robbins_monro(problem: RobbinsMonro) -> Runner:
    (a, b), (c, d) = problem.matrix

    def update(n: Array, state: Array, noise: Array) -> Array:
        x, y = state
        damping = lax.rsqrt(1 + x * x + y * y) if problem.nonlinear else 1.0
        return state + (jnp.stack([a * x + b * y, c * x + d * y]) * damping + noise) * (1 / (n + 1))

    def simulate(key: Array) -> Array:
        start = jnp.ones((2, problem.paths))

        def with_normals(n: Array, state: Array) -> Array:
            return update(n, state, random.normal(random.fold_in(key, n), start.shape))

        def with_signs(block: Array, state: Array) -> Array:
            words = random.bits(random.fold_in(key, block), start.shape, jnp.uint64).astype(jnp.int64)

            def step(bit: Array, state: Array) -> Array:
                return update(50 * block + bit, state, jnp.where((words >> bit) & 1, 1.0, -1.0))

            return lax.fori_loop(0, 50, step, state)

        if problem.gaussian:
            return lax.fori_loop(0, problem.steps, with_normals, start).T
        return lax.fori_loop(0, problem.steps // 50, with_signs, start).T

    return runner(simulate)


def logit_play(problem: LogitPlay) -> Runner:
    actions = problem.scores.shape[1]

    def reply(forms: Floats, rival: Array, draws: Array) -> Array:
        """For each action but the last, whether it or an earlier one is taken."""
        sums = [jnp.ones(problem.paths)]
        for form in forms:
            sums.append(sums[-1] + jnp.exp(form[-1] + sum(form[b] * rival[b] for b in range(actions - 1))))
        return draws * sums[-1] < jnp.stack(sums[:-1])

    def simulate(key: Array) -> Array:
        first, second = problem.forms()

        def step(n: Array, shares: tuple[Array, Array]) -> tuple[Array, Array]:
            (p, q), draws = shares, random.uniform(random.fold_in(key, n), (2, problem.paths))
            size = 1 / (n + 2)
            return p + size * (reply(first, q, draws[0]) - p), q + size * (reply(second, p, draws[1]) - q)

        opening = jnp.ones((actions - 1, problem.paths))
        return jnp.stack(lax.fori_loop(0, problem.steps, step, (opening, opening)))

    run = runner(simulate)
    return lambda: problem.frequencies(run())


def q_learning(problem: QLearning) -> Runner:
    paths, states, actions = problem.paths, problem.states, problem.actions

    def simulate(key: Array) -> Array:
        thresholds, jump_chances = jnp.asarray(problem.thresholds()), jnp.asarray(problem.jump_chances())
        successors, rewards = jnp.asarray(problem.successors), jnp.asarray(problem.rewards)
        sizes, path = jnp.asarray(problem.step_sizes()), jnp.arange(paths)

        def step(n: Array, walkers: tuple[Array, Array]) -> tuple[Array, Array]:
            at, table = walkers
            draws = random.uniform(random.fold_in(key, n), (2, paths)) * jnp.array([[actions], [states]])
            (action, elsewhere), fractions = draws.astype(jnp.int64), draws - jnp.floor(draws)
            pair = at * actions + action
            outcome = (fractions[0, :, None] >= thresholds[pair]).sum(axis=1)
            successor = successors[pair, outcome]
            target = rewards[pair, outcome] + problem.discount * table[path, successor, :, 0].max(axis=1)
            # Values and visit counts share a table, so that one scatter updates both in place.
            value, visits = table[path, at, action].T
            entry = jnp.stack([value + sizes[visits.astype(jnp.int64)] * (target - value), visits + 1], axis=1)
            table = table.at[path, at, action].set(entry, unique_indices=True, indices_are_sorted=True)
            return jnp.where(fractions[1] < jump_chances[at], elsewhere, successor), table

        start = jnp.zeros(paths, dtype=jnp.int64), jnp.zeros((paths, states, actions, 2))
        return lax.fori_loop(0, problem.steps, step, start)[1][..., 0].reshape(paths, -1)

    return runner(simulate)
