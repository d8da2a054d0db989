from .diagnosis.on_demand import look_closer as look_closer
from .next_tests import choose_next_tests as choose_next_tests
from .next_tests import plain_title as plain_title
from .stage import study_survivors as study_survivors
from .witness.stage import explain as explain
from .witness.stage import find_witnesses as find_witnesses
