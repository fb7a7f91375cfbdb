"""Times one peer on one simulation: `simulate.py numpy|numba|jax REPEATS < problem.json`.

The first run, which compiles, is not timed. The others go on for at least a second. The answer is the shortest time
and the final state of each path.
"""

import importlib
import json
import os
import sys
import timeit

# One core, fixed before the libraries start their thread pools.
if sys.platform == "linux":
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
os.environ["OPENBLAS_NUM_THREADS"] = "1"


def main(peer: str, repeats: int) -> None:
    import numpy as np

    from problems import LogitPlay, QLearning, RobbinsMonro

    fields = json.load(sys.stdin)
    kind = fields.pop("kind")
    arguments = {name: np.array(value) if isinstance(value, list) else value for name, value in fields.items()}
    problem = {"robbins_monro": RobbinsMonro, "logit_play": LogitPlay, "q_learning": QLearning}[kind](**arguments)
    run = getattr(importlib.import_module(f"with_{peer}"), kind)(problem)
    states = run()
    times = timeit.repeat(run, number=1, repeat=repeats)
    while sum(times) < 1:
        times.append(timeit.timeit(run, number=1))
    json.dump({"seconds": min(times), "states": states.tolist()}, sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
