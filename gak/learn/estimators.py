"""Pickles from release 1.0 name the estimators by this module."""

from gak.learn.svc import KernelSVC
from gak.learn.transformer import KernelTransformer
from gak.learn.tuned import TunedSVC
