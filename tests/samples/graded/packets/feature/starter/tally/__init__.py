from tally.core import Tally
