from tally.core import Tally
from tally.errors import NothingToUndo
