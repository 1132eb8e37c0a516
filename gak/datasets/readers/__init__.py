"""A reader for each file format. Each turns a `Source` into a `RawSet`."""
