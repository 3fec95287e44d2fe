"""Items in numbered groups, such as nodes in components: who is in each, and which are large."""

import numpy as np

from lectures_lib.numerics.arrays import Labels, Mask, Nodes


def members_of(group_of: Labels) -> list[Nodes]:
    """The items of group 0, of group 1 and so on, each in ascending order."""
    return np.split(np.argsort(group_of, kind="stable"), np.cumsum(np.bincount(group_of))[:-1])


def by_size(component: Labels) -> Labels:
    """Number the components afresh from the largest down, so that 0 is the main one."""
    return np.argsort(np.argsort(-np.bincount(component), kind="stable"))[component]


def in_large_components(component: Labels, least: float) -> Mask:
    """Which nodes lie in a component of at least ``least`` nodes, or in one of the largest size."""
    sizes = np.bincount(component)
    return sizes[component] >= min(least, sizes.max())
