"""Classifiers, regression, clusters and averages on the kernels, and the paper's experiment."""
