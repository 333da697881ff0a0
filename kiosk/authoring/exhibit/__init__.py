"""Makes a story from a museum's spreadsheet or file of places.

Readers give an `Exhibit`, which is plain data. `generate` writes an ordinary package from one, and
`importing` joins the two halves.
"""
