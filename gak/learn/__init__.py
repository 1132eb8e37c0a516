"""Support vector machines on the kernels, and the paper's experiment."""
