"""A stand-in for the GCN whose training has a closed form, so that it can be differentiated."""

from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, aslinearoperator, cg

from lectures_lib.attacks.gcn.pair_gradient import PairGradient, damage_slopes, through_smoothing
from lectures_lib.classifiers.gcn import smoothed
from lectures_lib.numerics.arrays import Labels, Matrix, Nodes

PENALTY = 0.3  # γ: about as much shrinking as the GCN's weight decay brings
MOST_ITERATIONS = 100


class Ridge:
    """Ridge regression of the one-hot labels Y on the training nodes' rows F_T of F = G² X.

    Its weights are W = F_Tᵀ (F_T F_Tᵀ + γ I)⁻¹ Y, and its scores F W. Neither F nor the inverse is
    formed: conjugate gradients need only products, and start from their last answer.
    """

    def __init__(self, X: Any, train: Nodes, Y: Matrix, tolerance: float = 0.02) -> None:
        self.X, self.train, self.Y, self.tolerance = X, train, Y, tolerance
        self._last = {"labels": np.zeros(Y.size), "slopes": np.zeros(Y.size)}

    def scores(self, A: sparse.csr_array) -> Matrix:
        """Each node's score for each class, after training on the graph A."""
        G = smoothed(A)
        return G @ (G @ (self.X @ self._solve(G, self.Y, "labels")[1]))

    def meta_gradient(
        self, A: sparse.csr_array, classes: Labels, width: float, step: float = 1.0
    ) -> PairGradient:
        """The slope of the damage along each pair, with the model trained again at every point."""
        G, X, T = smoothed(A), self.X, self.train
        a, W = self._solve(G, self.Y, "labels")
        R = damage_slopes(G @ (G @ (X @ W)), classes, width)
        # With W held, the gradient with respect to F is R Wᵀ. Training adds a Qᵀ − q Wᵀ on F_T.
        Q = X.T @ (G @ (G @ R))
        q, explained = self._solve(G, G[T] @ (G @ (X @ Q)), "slopes")
        left, right = np.hstack([R, np.zeros_like(R)]), X @ np.hstack([W, Q - explained])
        left[T] += np.hstack([-q, a])
        # F = G G X holds G twice, hence two terms.
        return through_smoothing(
            A, G, np.hstack([left, G @ left]), np.hstack([G @ right, right]), step
        )

    def _solve(self, G: sparse.csr_array, B: Matrix, which: str) -> tuple[Matrix, Matrix]:
        """C = (F_T F_Tᵀ + γ I)⁻¹ B, and F_Tᵀ C."""
        F_T = aslinearoperator(G[self.train]) @ aslinearoperator(G) @ aslinearoperator(self.X)

        def times_system(flat: Matrix) -> Matrix:
            C = flat.reshape(B.shape)
            return (F_T @ (F_T.T @ C) + PENALTY * C).ravel()

        system = LinearOperator((B.size, B.size), times_system, dtype=float)
        flat, _ = cg(
            system, B.ravel(), self._last[which], rtol=self.tolerance, maxiter=MOST_ITERATIONS
        )
        self._last[which] = flat
        return flat.reshape(B.shape), F_T.T @ flat.reshape(B.shape)
