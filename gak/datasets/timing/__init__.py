"""Time in a set: its units, the spacing of points, long gaps, and the even grid."""
