"""Models that label nodes: logistic regression, label propagation and the GCN."""
