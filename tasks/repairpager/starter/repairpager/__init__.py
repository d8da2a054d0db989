from repairpager.public import paginate

__all__ = ["paginate"]
