"""How many partners a record may have. Light to import, for the command's help."""

# For each relation: is a left record held to one partner, and is a right one?
RELATIONS = {
    "one-to-one": (True, True),
    "one-to-many": (False, True),
    "many-to-one": (True, False),
    "many-to-many": (False, False),
}
