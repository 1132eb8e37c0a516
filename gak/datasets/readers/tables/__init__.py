"""Tables are read one way, in four steps, which `reader` takes in turn.

`sniff` plans from the options, the names and the first rows. `body` reads all rows. `settle` gives
the other columns their roles by what they hold. `series` makes series of the rows.

`text`, `workbook` and `frame` each give the rows of one format as a `Table`.
"""
