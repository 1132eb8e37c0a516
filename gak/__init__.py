"""Global alignment kernels for time series."""
