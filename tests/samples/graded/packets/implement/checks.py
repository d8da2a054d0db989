import shout
from audit_checks import call, equal, run_cli


def check_capitals(rng):
    word = "".join(rng.sample("abcdefgh", 4))
    call(shout.loud, word).returns(word.upper())


def check_command():
    equal(run_cli("shout", "up", "high").stdout, "UP HIGH\n", "the output of `shout up high`")
