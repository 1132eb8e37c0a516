"""Global alignment kernels for time series (Cuturi, ICML 2011).

The public names are listed in __init__.pyi.
"""

import lazy_loader

# SciPy and scikit-learn take longer to import than most Gram matrices take to compute.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
