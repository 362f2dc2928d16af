"""Files, frames and arrays in; a Collection out.

`read` is the way in, and a table passes through three steps:

    files       bytes                   -> a Table, whose cells and times `tables` can read
    detect      a Table                 -> the Roles of its columns, or a question for the user
    build       a Table and its Roles   -> a Collection
"""
