"""Attacks on embeddings, on single nodes and links, and on the GCN.

========  ===========================================
chapter   code
========  ===========================================
all       flips.py, baselines.py
9         general/, scores.py, transplants.py
10        targeted/, eigenvectors.py, lookahead.py
11        detection.py
15        gcn/
========  ===========================================
"""
