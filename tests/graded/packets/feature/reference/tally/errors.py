class NothingToUndo(Exception):
    pass
