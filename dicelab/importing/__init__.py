"""Reading rolls from files and pasted text. `sources` is the entry point.

1. `text`, `prose` and `workbook` produce a `Grid`, and `segmentation` cuts it into tables.
2. `proposals` lists the mappings of a table, from `results`, `dice` and `tallies`.
3. `evidence` weighs each column of a mapping by the `costs` of its cells, and by its heading.
4. `source` asks unless one mapping is far ahead, and `extraction` turns it into `teams`.
5. `reconciliation` drops the tables that restate others in their file.
"""
