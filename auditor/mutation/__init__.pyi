from .catalog.display import details as details
from .catalog.display import overview as overview
from .catalog.load import load_catalog as load_catalog
from .catalog.model import Catalog as Catalog
from .planting.dismissals import dismiss as dismiss
from .planting.stage import plant as plant
from .scope.selection import select_mutants as select_mutants
