"""Every public function of a graph, on five shapes of graph at two sizes.

Name some functions on the command line to time only those, and keep the other rows.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing import get_context
from multiprocessing.connection import Connection

import networkx as nx
from threadpoolctl import threadpool_limits

import lectures_lib as ll
from benchmarks.harness import read_table, store, timed
from benchmarks.speed._graphs import SHAPES
from tests.calls import CALLS

SIZES, LIMIT = (2_000, 20_000), 20
FORK = get_context("fork")  # each run inherits the graphs, the imports and the compiled code
GRAPHS: dict[str, list[ll.Graph]] = {}


def report_time(name: str, graph: ll.Graph, parent: Connection) -> None:
    try:
        parent.send(f"{timed(partial(CALLS[name], graph, graph.n_nodes))[0]:.2f}")
    except ValueError:
        parent.send("refused")
    except Exception as error:
        parent.send(type(error).__name__)


def seconds(name: str, graph: ll.Graph) -> str:
    """The time of one call, in a process that is stopped at the limit."""
    answers, answer = FORK.Pipe(duplex=False)
    run = FORK.Process(target=report_time, args=(name, graph, answer))
    run.start()
    result = answers.recv() if answers.poll(LIMIT) else f"over {LIMIT}"
    run.kill()
    run.join()
    return result


def row(name: str) -> dict[str, str]:
    times = {"function": name}
    for shape, (small, large) in GRAPHS.items():
        times[shape] = seconds(name, small)
        if not times[shape].startswith("over"):
            times[shape] += f" → {seconds(name, large)}"
    print(times, flush=True)
    return times


if __name__ == "__main__":
    names = sorted(sys.argv[1:] or CALLS)
    for shape, make in SHAPES.items():
        GRAPHS[shape] = [ll.Graph(nx.to_scipy_sparse_array(make(n))) for n in SIZES]
    tiny = ll.as_graph(nx.circulant_graph(12, [1, 2]))
    with threadpool_limits(1):  # a pool of threads would not survive the fork
        for name in names:  # imports and compiling are not timed
            with suppress(ValueError):
                CALLS[name](tiny, tiny.n_nodes)
        with ProcessPoolExecutor(2, FORK) as pool:
            rows = {times["function"]: times for times in pool.map(row, names)}
    if sys.argv[1:]:
        earlier = read_table("times_functions").to_dict("records")
        rows = {times["function"]: times for times in earlier} | rows
    store("times_functions", [rows[name] for name in sorted(rows) if name in CALLS])
