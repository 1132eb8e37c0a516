"""Kernels as frozen values. Pickles name GA, DTW and DTAK by this module."""

from gak.kernels.alignment import DTAK, DTW, GA, AlignmentKernel, temper
from gak.kernels.base import Kernel, checked_kernel, log_normalised
from gak.kernels.composed import BatchView, Sum, Viewed
