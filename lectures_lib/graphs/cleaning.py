"""The checked, read-only copies that a Graph holds."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lectures_lib.numerics.arrays import Labels

UNLABELLED = -1


def frozen(array: Any) -> Any:
    """The same dense or CSR array, made read-only."""
    parts = (array.data, array.indices, array.indptr) if sparse.issparse(array) else (array,)
    for part in parts:
        part.setflags(write=False)
    return array


def clean_adjacency(matrix: Any, node_names: Iterable[Any] | None) -> sparse.csr_array:
    """A float64 CSR copy with sorted indices, no stored zeros, and finite weights above zero."""
    adjacency = sparse.csr_array(_real_matrix(matrix, "The adjacency matrix"))
    if adjacency.shape[0] != adjacency.shape[1]:
        raise ValueError(
            f"An adjacency matrix must be square, and this one has shape {adjacency.shape}. "
            "For points use knn_graph; for a list of edges use read_graph or a pandas table."
        )
    if adjacency.shape[0] == 0:
        raise ValueError("The graph has no nodes; give at least one.")
    bad = np.flatnonzero(~np.isfinite(adjacency.data) | (adjacency.data < 0))
    if bad.size:
        names = range(adjacency.shape[0]) if node_names is None else list(node_names)
        row = int(np.searchsorted(adjacency.indptr, bad[0], side="right")) - 1
        raise ValueError(
            f"The edge ({names[row]}, {names[adjacency.indices[bad[0]]]}) has weight "
            f"{adjacency.data[bad[0]]}. Weights must be finite and not negative: "
            "correct that edge, or set it to 0 to drop it."
        )
    return adjacency


def is_symmetric(adjacency: sparse.csr_array) -> bool:
    """Whether a clean matrix is stored by columns just as it is by rows."""
    columns = adjacency.tocsc()
    parts = ("indptr", "indices", "data")
    return all(np.array_equal(getattr(adjacency, part), getattr(columns, part)) for part in parts)


def clean_attributes(attributes: Any, n_nodes: int) -> Any:
    """A finite float64 copy with a row for each node; sparse input stays sparse."""
    table = _real_matrix(attributes, "The attributes")
    if table.shape[0] != n_nodes or table.shape[1] == 0:
        raise ValueError(
            f"The attributes need a row for each of the {n_nodes} nodes and at least one "
            f"column; they have shape {table.shape}."
        )
    if not np.isfinite(table.data if sparse.issparse(table) else table).all():
        raise ValueError("The attributes hold NaN or infinite values; fill or drop those columns.")
    return frozen(table)


def clean_labels(
    labels: Any, class_names: Iterable[Any] | None, n_nodes: int
) -> tuple[Labels, tuple[str, ...] | None]:
    """Class numbers and class names. Labels that are not class numbers yet are numbered."""
    values = np.array(labels)
    if values.shape != (n_nodes,):
        raise ValueError(f"Give one label for each of the {n_nodes} nodes; got {values.shape}.")
    names = None if class_names is None else tuple(map(str, class_names))
    if values.dtype.kind not in "iu" or values.min() < UNLABELLED:
        import pandas as pd  # slow to import, and integer labels do without it

        values, classes = pd.factorize(np.array(labels, dtype=object), sort=True)
        names = names or tuple(map(str, classes))
    if names is not None and values.max() >= len(names):
        raise ValueError(f"Class {values.max()} has no name: only {len(names)} were given.")
    return frozen(values.astype(np.int64)), names


def clean_names(node_names: Iterable[Any] | None, n_nodes: int) -> NDArray[Any]:
    """Distinct names in an array that node numbers can index; the numbers if there are none."""
    if node_names is None:
        return frozen(np.arange(n_nodes))
    listed = node_names.tolist() if isinstance(node_names, np.ndarray) else node_names
    names = np.fromiter(listed, dtype=object)
    if len(names) != n_nodes:
        raise ValueError(f"Give one name for each of the {n_nodes} nodes; got {len(names)}.")
    position = dict(zip(names, range(n_nodes), strict=True))
    if len(position) < n_nodes:
        repeated = next(name for node, name in enumerate(names) if position[name] != node)
        raise ValueError(f"Two nodes are named {repeated!r}; give each its own name.")
    return frozen(names)


def _real_matrix(matrix: Any, what: str) -> Any:
    given = matrix if sparse.issparse(matrix) else np.asarray(matrix)
    if given.ndim != 2 or given.dtype.kind not in "biuf":
        raise ValueError(
            f"{what} must be a two-dimensional array of real numbers; got a "
            f"{type(matrix).__name__} of shape {given.shape} holding {given.dtype}."
        )
    # Converting first keeps repeated uint8 entries from wrapping round when they are summed.
    copy = given.astype(np.float64)
    if not sparse.issparse(copy):
        return copy
    copy = sparse.csr_array(copy)
    copy.sum_duplicates()
    copy.eliminate_zeros()
    copy.indices, copy.indptr = sparse.safely_cast_index_arrays(copy, np.int32)
    return copy
