from .access import layout_of as layout_of
from .descendants import descendants as descendants
from .descendants import end_tree as end_tree
from .hosting import Hosted as Hosted
from .hosting import host_for as host_for
from .hosting import hosting as hosting
from .sandbox import Sandbox as Sandbox
from .sandbox import unavailable as unavailable
