"""Times gaintree beside its peers: `python -m benchmarks --help`."""
