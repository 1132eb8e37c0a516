"""Tables are read one way: `sniff` makes a `Plan` from the first rows, and `read_body` obeys it.

`text`, `workbook` and `frame` each give the rows of one format as a `Table`. All else is the same
for every format.
"""
