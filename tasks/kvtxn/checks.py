"""Each check plays scripts on a store and on a stack of whole copies, and compares the two after every step.

A script is words: `+a` sets the key a to a fresh value, `0a` sets it to None, and `-a` deletes it.
"""

import kvtxn
from audit_checks import call, recorded, smallest_first
from kvtxn import public

ABSENT = "absent"


def play(rng, *scripts, module=public):
    for script in scripts:
        store, copies = recorded(module.Store), [{}]
        keys = {word[1]: f"{word[1]}{rng.randint(0, 99)}" for word in script.split() if len(word) == 2}
        for word, fresh in zip(script.split(), rng.sample(range(1, 1000), len(script.split())), strict=True):
            if word == "begin":
                call(store.begin).satisfies(lambda _: True, "no error")
                copies.append(dict(copies[-1]))
            elif word in ("commit", "rollback") and len(copies) == 1:
                error = call(getattr(store, word)).raises(module.TransactionError)
                assert isinstance(error, RuntimeError), "TransactionError is no RuntimeError"
            elif word in ("commit", "rollback"):
                call(getattr(store, word)).satisfies(lambda _: True, "no error")
                del copies[-2 if word == "commit" else -1]
            elif word[0] == "-":
                call(store.delete, keys[word[1]]).returns(keys[word[1]] in copies[-1])
                copies[-1].pop(keys[word[1]], None)
            else:
                value = copies[-1][keys[word[1]]] = fresh if word[0] == "+" else None
                call(store.set, keys[word[1]], value).satisfies(lambda _: True, "no error")
            for key in keys.values():
                expected = copies[-1].get(key, ABSENT)
                # Only a read that fails is recorded, which keeps the counterexample short.
                if call(store.unrecorded.get, key, ABSENT).value != expected:
                    call(store.get, key, ABSENT).returns(expected)


def check_single_commit_durable(rng):
    play(rng, "begin +a commit", "+a begin +a +b commit begin rollback", "begin commit +a")


def check_single_rollback_restores(rng):
    play(rng, "+a begin +a rollback", "+a +b begin +a +b +a rollback", "0a begin +a rollback", "+a begin rollback")


def check_rollback_restores_absent(rng):
    play(rng, "begin +a rollback", "+a begin +b 0c rollback", "begin +a -a rollback")


def check_nested_rollback_inner_only(rng):
    play(rng, "+a begin +a begin +a rollback rollback", "+a begin begin +a rollback +a rollback")


def check_nested_commit_then_outer_rollback(rng):
    play(rng, "+a begin begin +a commit rollback", "+a begin +a begin +a commit rollback")
    play(rng, "+a begin begin -a +b commit rollback")


def check_nested_commit_visible_in_parent(rng):
    play(rng, "+a begin +a begin +a +b commit commit", "+a begin begin -a commit begin rollback")


def check_nested_rollback_keeps_outer(rng):
    play(rng, "+b begin +a begin +b rollback commit", "+a begin -a begin rollback commit")


def check_rollback_after_delete_restores(rng):
    play(rng, "+a begin -a rollback", "+a +b begin -a +a -b rollback", "begin -a rollback")


def check_commit_after_delete_durable(rng):
    play(rng, "+a begin -a commit", "+a +b begin +a -a commit begin rollback")


def check_three_level_partial(rng):
    play(rng, "+a begin +a begin +a begin +a rollback commit rollback")
    play(rng, "+a +b begin +a begin begin +a +b commit rollback rollback")


def check_error_commit_no_txn(rng):
    play(rng, "commit", "+a commit", "begin +a commit commit", "begin begin rollback rollback commit begin commit")


def check_error_rollback_no_txn(rng):
    play(rng, "rollback", "+a rollback", "begin +a commit rollback", "begin rollback +a rollback begin rollback")


def check_regression_get_set_delete(rng):
    play(rng, "+a +b +a -b +b -a", "0a +a 0a")
    store = recorded(public.Store)
    for value in (0, "", False, [], rng.random()):
        store.set("key", value)
        call(store.get, "key", default=ABSENT).returns(value)
    call(store.get, "other").returns(None)
    call(recorded(public.Store).get, "key").returns(None)


def check_regression_delete_return(rng):
    play(rng, "-a", "+a -b -a -a", "0a -a -a")


def check_mixed(rng):
    words = ["begin", "begin", "begin", "commit", "commit", "rollback", "rollback", "+a", "+a", "+b", "0b", "-a", "-b"]
    scripts = [" ".join(rng.choices(words, k=rng.randint(6, 24))) for _ in range(20)]
    depth = rng.randint(8, 12)
    play(rng, *smallest_first(scripts), "begin +a " * depth + "rollback " * depth, module=kvtxn)
    first, second = kvtxn.Store(), recorded(kvtxn.Store)
    first.begin()
    call(second.commit).raises(kvtxn.TransactionError)
