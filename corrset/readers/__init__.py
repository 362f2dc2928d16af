"""Files, arrays and tables in; a Collection out.

`read` and `memory` are the ways in. A file passes through these steps:

    sources                       folders and archives  -> files
    formats, arrays, ucr          a file                -> text, a Table or rows
    text, header, tabulate        text                  -> a Table
    layout, guess_*, conventions  a Table               -> the Roles of its columns
    timed, untimed, cells, times  a Table and its Roles -> Points or rows
    combine, collect, catalog     those of all files    -> a Collection
"""
