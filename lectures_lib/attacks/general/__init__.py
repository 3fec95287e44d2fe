"""Chapter 9: attacks on a whole embedding. See also ../scores.py and ../transplants.py."""
