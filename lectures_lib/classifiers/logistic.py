"""The classifier that reads an embedding."""

from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import Normalizer

from lectures_lib.numerics.arrays import Labels, Matrix


def fit_logistic(embedding: Matrix, labels: Labels) -> Pipeline:
    """Logistic regression on rows scaled to length 1."""
    return make_pipeline(Normalizer(), LogisticRegression(max_iter=1000)).fit(embedding, labels)
