"""Learning and predicting on a Dask cluster, with the same kernels as on one machine."""
