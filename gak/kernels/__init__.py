"""Kernels as frozen values."""

from gak.kernels.alignment import DTAK, DTW, GA, AlignmentKernel, temper
from gak.kernels.base import Kernel, checked_kernel, log_normalised
from gak.kernels.composed import BatchView, Sum, Viewed
