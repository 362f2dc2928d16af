"""Files, arrays and tables in; a Collection out.

`read` and `memory` are the ways in. A file passes through these folders:

    files       folders, archives and formats  -> text, a Table or rows
    delimited   text                           -> a Table
    tables      a Table's cells                -> numbers, labels and times
    guess       a Table                        -> the Roles of its columns
    series      Tables and their Roles         -> a Collection
"""
