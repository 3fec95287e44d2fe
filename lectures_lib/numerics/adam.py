"""Adam: gradient descent that gives each parameter a step size of its own."""

from collections.abc import Sequence

import numpy as np

from lectures_lib.numerics.arrays import Matrix

MEAN_DECAY, SQUARE_DECAY, EPSILON = 0.9, 0.999, 1e-8
NUMBERS_IN_CACHE = 2**16


class Adam:
    """The optimiser of Kingma and Ba (2015). It changes the arrays in ``parameters`` in place."""

    def __init__(self, parameters: Sequence[Matrix], learning_rate: float) -> None:
        self.parameters = parameters
        self.learning_rate = learning_rate
        self.means = [np.zeros_like(parameter) for parameter in parameters]
        self.squares = [np.zeros_like(parameter) for parameter in parameters]
        self.n_steps = 0

    def step(self, gradients: Sequence[Matrix]) -> None:
        """Move each parameter by its running mean gradient over its root mean square gradient."""
        self.n_steps += 1
        # Both averages start at zero, which shrinks them by these factors.
        mean_bias = 1 - MEAN_DECAY**self.n_steps
        root_bias = (1 - SQUARE_DECAY**self.n_steps) ** 0.5
        rate, epsilon = self.learning_rate * root_bias / mean_bias, EPSILON * root_bias
        for arrays in zip(self.parameters, gradients, self.means, self.squares, strict=True):
            # Rows in blocks that fit the processor's cache: several times faster for a big layer.
            n_rows = max(1, NUMBERS_IN_CACHE * len(arrays[0]) // arrays[0].size)
            for start in range(0, len(arrays[0]), n_rows):
                parameter, gradient, mean, square = (a[start : start + n_rows] for a in arrays)
                mean += (1 - MEAN_DECAY) * (gradient - mean)
                square += (1 - SQUARE_DECAY) * (gradient**2 - square)
                parameter -= rate * mean / (np.sqrt(square) + epsilon)
