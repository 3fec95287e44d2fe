"""The Graph type: an adjacency matrix, and whatever is known about its nodes."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from lectures_lib.graphs import cleaning, display
from lectures_lib.graphs.nodes import as_nodes
from lectures_lib.numerics.arrays import Labels, Pairs, Vector
from lectures_lib.numerics.checks import check_option
from lectures_lib.numerics.grouping import by_size
from lectures_lib.numerics.public import public


@public
@dataclass(frozen=True, init=False, repr=False, eq=False)
class Graph:
    r"""An immutable graph, with whatever is known about its nodes.

    Entry $A_{ij}$ of the adjacency matrix is the weight of the edge from $i$ to $j$.

    Parameters
    ----------
    adjacency
        A square SciPy sparse or NumPy array. Zeros are not edges.
    attributes
        A row of numbers for each node, dense or sparse.
    labels
        A class for each node. Whole numbers are kept, with -1 for an unlabelled node; anything
        else is numbered in sorted order and remembered in ``class_names``.
    node_names, class_names
        Names for the rows and the class numbers. Nodes without names are named by number.
    directed
        By default, whether the matrix is asymmetric. ``False`` takes $\max(A, A^\top)$.
    notes
        Remarks for the summary that a notebook shows; ``read_graph`` lists its choices here.

    Examples
    --------
    >>> path = ll.Graph([[0, 1, 0], [1, 0, 1], [0, 1, 0]], node_names=["a", "b", "c"])
    >>> path
    Graph(3 nodes, 2 edges, undirected)
    >>> path.node_names[path.edges].tolist()
    [['a', 'b'], ['b', 'c']]
    >>> path.node_table(degree=path.degrees).loc["b", "degree"].item()
    2.0
    """

    _adjacency: sparse.csr_array
    attributes: Any
    labels: Labels | None
    node_names: NDArray[Any]
    class_names: tuple[str, ...] | None
    directed: bool
    notes: tuple[str, ...]

    def __init__(
        self,
        adjacency: Any,
        attributes: Any = None,
        labels: Any = None,
        node_names: Iterable[Any] | None = None,
        class_names: Iterable[Any] | None = None,
        directed: bool | None = None,
        *,
        notes: Iterable[str] = (),
    ) -> None:
        check_option("directed", directed, (None, True, False))
        matrix = cleaning.clean_adjacency(adjacency, node_names)
        n_nodes = matrix.shape[0]
        if directed is None:
            directed = not cleaning.is_symmetric(matrix)
        elif not directed:
            matrix = matrix.maximum(matrix.T)
        if attributes is not None:
            attributes = cleaning.clean_attributes(attributes, n_nodes)
        classes = None
        if labels is not None:
            labels, classes = cleaning.clean_labels(labels, class_names, n_nodes)
        vars(self).update(
            _adjacency=cleaning.frozen(matrix),
            attributes=attributes,
            labels=labels,
            node_names=cleaning.clean_names(node_names, n_nodes),
            class_names=classes,
            directed=bool(directed),
            notes=tuple(notes),
        )

    @property
    def adjacency(self) -> sparse.csr_array:
        """The matrix $A$, read-only: call ``.copy()`` on it to get one that you can change."""
        # SciPy inserts an entry by swapping buffers, which must not reach the graph's own matrix.
        return copy.copy(self._adjacency)

    @property
    def n_nodes(self) -> int:
        """The number of nodes."""
        return self._adjacency.shape[0]

    @property
    def n_edges(self) -> int:
        """The number of edges; an undirected edge counts once, and so does a self-loop."""
        if self.directed:
            return self._adjacency.nnz
        return (self._adjacency.nnz + int(np.count_nonzero(self._adjacency.diagonal()))) // 2

    @property
    def weighted(self) -> bool:
        """Whether any edge has a weight other than 1."""
        return bool((self._adjacency.data != 1).any())

    @property
    def degrees(self) -> Vector:
        """The row sums of $A$: the weight that leaves each node."""
        return self._adjacency @ np.ones(self.n_nodes)

    @property
    def edges(self) -> Pairs:
        """The ``n_edges`` pairs $(i, j)$ in sorted order; $i \\le j$ if the graph is undirected."""
        pairs = np.column_stack(self._adjacency.tocoo().coords).astype(np.int64)
        return pairs if self.directed else pairs[pairs[:, 0] <= pairs[:, 1]]

    def node_numbers(self, names: ArrayLike) -> NDArray[np.int64]:
        """Turn names into row numbers.

        Parameters
        ----------
        names
            A node's name, or an array of them.

        Returns
        -------
        ndarray
            The row numbers, in the shape given.
        """
        number_of = {name: number for number, name in enumerate(self.node_names.tolist())}
        try:
            return np.vectorize(number_of.__getitem__, [np.int64])(np.array(names, dtype=object))
        except KeyError as unknown:
            example = next(iter(number_of))
            raise ValueError(f"No node is named {unknown}; names look like {example!r}.") from None

    def node_table(self, **columns: ArrayLike) -> Any:
        """Set results beside the nodes' names.

        Parameters
        ----------
        columns
            Each has a value or a row for each node.

        Returns
        -------
        DataFrame
            Indexed by node name, with the ``class`` first if there are labels.
        """
        return display.node_table(self, columns)

    def edge_table(self, pairs: ArrayLike | None = None, **columns: ArrayLike) -> Any:
        """Set results beside the names of pairs of nodes.

        Parameters
        ----------
        pairs
            By number or by name; by default, the edges.
        columns
            Each has a value or a row for each pair.

        Returns
        -------
        DataFrame
            ``source``, ``target``, the ``weight`` if there are weights, and the columns.
        """
        return display.edge_table(self, pairs, columns)

    def replace(self, **changes: Any) -> Graph:
        """Change some parts of the graph, in a copy.

        Parameters
        ----------
        changes
            Any of the constructor's arguments. New ``labels`` drop the old ``class_names``.

        Returns
        -------
        Graph
            It keeps all else, the notes too.
        """
        arguments = {
            "adjacency": self._adjacency,
            "attributes": self.attributes,
            "labels": self.labels,
            "node_names": self.node_names if self.node_names.dtype == object else None,
            "class_names": None if "labels" in changes else self.class_names,
            "directed": self.directed,
            "notes": self.notes,
        }
        return Graph(**(arguments | changes))

    def undirected(self) -> Graph:
        r"""Forget the directions.

        Returns
        -------
        Graph
            Its adjacency matrix is $\max(A, A^\top)$.
        """
        return self.replace(directed=False) if self.directed else self

    def unweighted(self) -> Graph:
        """Forget the weights.

        Returns
        -------
        Graph
            Every edge has weight 1.
        """
        return self.replace(adjacency=self._adjacency.sign()) if self.weighted else self

    def without_self_loops(self) -> Graph:
        """Drop the edges from a node to itself.

        Returns
        -------
        Graph
            The diagonal of $A$ is 0.
        """
        loops = self._adjacency.diagonal()
        if not loops.any():
            return self
        return self.replace(adjacency=self._adjacency - sparse.diags_array(loops))

    def subgraph(self, nodes: ArrayLike) -> Graph:
        """Keep some nodes, and the edges among them.

        Parameters
        ----------
        nodes
            By number or by name.

        Returns
        -------
        Graph
            Those nodes in that order, with their names, attributes and labels.
        """
        kept = as_nodes(nodes, self)
        return self.replace(
            adjacency=self._adjacency[kept][:, kept],
            attributes=None if self.attributes is None else self.attributes[kept],
            labels=None if self.labels is None else self.labels[kept],
            node_names=self.node_names[kept],
            class_names=self.class_names,
        )

    def components(self) -> Labels:
        """Find the connected components, with directions ignored.

        Returns
        -------
        ndarray
            The number of each node's component.
        """
        return sparse.csgraph.connected_components(self._adjacency, directed=False)[1]

    def largest_component(self) -> Graph:
        """Keep the connected component with the most nodes.

        Returns
        -------
        Graph
            Its nodes keep their order and their names.
        """
        return self.subgraph(np.flatnonzero(by_size(self.components()) == 0))

    def standardized(self) -> Graph:
        """Prepare the graph as most experiments do.

        Returns
        -------
        Graph
            The largest component, undirected, unweighted and without self-loops.
        """
        return self.undirected().unweighted().without_self_loops().largest_component()

    def to_networkx(self) -> Any:
        """Convert to networkx.

        Returns
        -------
        networkx.Graph or networkx.DiGraph
            Its nodes are the names, with the data ``label`` and ``attributes``.
        """
        import networkx as nx

        kind = nx.DiGraph if self.directed else nx.Graph
        result = nx.from_scipy_sparse_array(self.adjacency, create_using=kind)
        if self.labels is not None:
            nx.set_node_attributes(result, dict(enumerate(self.labels.tolist())), "label")
            result.graph["class_names"] = self.class_names
        if self.attributes is not None:
            nx.set_node_attributes(result, dict(enumerate(self.attributes)), "attributes")
        return nx.relabel_nodes(result, dict(enumerate(self.node_names.tolist())))

    def __repr__(self) -> str:
        return display.headline(self)

    def _repr_html_(self) -> str:
        return display.summary_html(self)


def edge_matrix(
    pairs: Pairs, n_nodes: int, weights: ArrayLike = 1.0, *, directed: bool = False
) -> sparse.csr_array:
    """The adjacency matrix of distinct pairs; an undirected pair is listed once."""
    values = np.broadcast_to(np.asarray(weights, dtype=float), len(pairs))
    matrix = sparse.csr_array((values, (pairs[:, 0], pairs[:, 1])), shape=(n_nodes, n_nodes))
    return matrix if directed else matrix + matrix.T - sparse.diags_array(matrix.diagonal())
