import sys

import shout

print(*map(shout.loud, sys.argv[1:]))
