from .claims.junit import write_junit as write_junit
from .model import INSENSITIVE as INSENSITIVE
from .model import Evidence as Evidence
from .model import Flaw as Flaw
from .outcomes import count_tests as count_tests
from .stage import PendingEvidence as PendingEvidence
from .untested_functions import pseudo_tested as pseudo_tested
