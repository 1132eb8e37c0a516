"""From series to rows of kernel values."""

from gak.learn.embedding.embedding import Embedding
