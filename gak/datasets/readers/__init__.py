"""A reader for each file format, as `formats` lists them. Each turns a `Source` into a `RawSet`."""
