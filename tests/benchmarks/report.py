import time
from statistics import median


def table(*headers):
    print()
    row(*headers)
    row(*["---"] * len(headers))


def row(*cells):
    print(f"| {' | '.join(f'{cell:,}' if isinstance(cell, int) else cell for cell in cells)} |", flush=True)


def ms(seconds):
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


def p99(values):
    return sorted(values)[int(0.99 * (len(values) - 1))]


def interleaved(*works, rounds=200, pick=median, clock=time.perf_counter):
    """The median seconds of each, taking turns, so that a busy machine slows them alike."""
    times = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, times, strict=True):
            began = clock()
            work()
            taken.append(clock() - began)
    return [pick(taken) for taken in times]
