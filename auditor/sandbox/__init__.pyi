from .access import layout_of as layout_of
from .hosts import Hosted as Hosted
from .hosts import host_for as host_for
from .hosts import hosting as hosting
from .process_tree import descendants as descendants
from .process_tree import end_tree as end_tree
from .sandbox import Sandbox as Sandbox
from .sandbox import unavailable as unavailable
