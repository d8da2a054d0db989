import copy

import deepget
from audit_checks import call, equal, smallest_first
from deepget import public

FALLBACK = "fallback"


def keys(rng, count):
    return [f"{stem}{rng.randint(0, 99)}" for stem in rng.sample(["host", "Port", "tag", "a_", "b-", "c"], count)]


def number(rng):
    return rng.randint(1, 9999)


def items(rng):
    return rng.sample(range(1, 9999), rng.randint(2, 5))


def nest(steps, leaf):
    """A string step makes a dict, and an integer step a padded list."""
    for step in reversed(steps):
        leaf = {step: leaf} if isinstance(step, str) else [*[None] * step, leaf]
    return leaf


def dotted(steps):
    return ".".join(map(str, steps))


def any_steps(rng, count):
    return [rng.choice([key, rng.randint(0, 3)]) for key in keys(rng, count)]


def reads(obj, path, expected):
    before = copy.deepcopy(obj)
    call(public.get, obj, path, default=FALLBACK).returns(expected)
    equal(obj, before, f"After reading {path!r}, the object")


def writes(obj, path, value, expected):
    written = call(public.set_, obj, path, value)
    written.returns(expected)
    written.satisfies(lambda root: root is obj, "the object that it was given")


def check_get_nested_dict(rng):
    for depth in (1, 2, 3, 5):
        steps, leaf = keys(rng, depth), number(rng)
        reads(nest(steps, leaf), dotted(steps), leaf)


def check_get_list_index(rng):
    values = rng.sample(range(1, 9999), 12)
    for index in (0, 1, 10, 11):
        reads(values, str(index), values[index])


def check_get_mixed(rng):
    for depth in (2, 3, 3, 4, 5, 6):
        steps, leaf = any_steps(rng, depth), items(rng)
        reads(nest(steps, leaf), dotted(steps), leaf)


def check_get_missing_key(rng):
    a, b, c = keys(rng, 3)
    for path in (c, f"{a}.{c}", f"{c}.{a}", f"{a}.7"):
        reads({a: {b: 1}}, path, FALLBACK)
    call(public.get, {a: 1}, b).returns(None)


def check_get_missing_returns_exact_default(rng):
    for default in ([], {"k": number(rng)}, 0, object()):
        missed = call(public.get, {}, dotted(keys(rng, 2)), default)
        missed.satisfies(lambda found, default=default: found is default, "the default itself")


def check_get_empty_path(rng):
    for obj in ({"": number(rng)}, items(rng), {}, number(rng)):
        call(public.get, obj, "", FALLBACK).satisfies(lambda found, obj=obj: found is obj, "the object itself")


def check_get_present_none(rng):
    for key in keys(rng, 3):
        reads({key: None}, key, None)
    reads([None], "0", None)


def check_get_none_deep(rng):
    for depth in (2, 3, 5):
        steps = any_steps(rng, depth)
        reads(nest(steps, None), dotted(steps), None)


def check_get_none_vs_missing(rng):
    a, b, c = keys(rng, 3)
    for path, expected in ((f"{a}.{b}", None), (f"{a}.{c}", FALLBACK), (f"{a}.{b}.{c}", FALLBACK)):
        reads({a: {b: None}}, path, expected)


def check_get_false_values(rng):
    for leaf in (0, False, "", [], {}):
        steps = any_steps(rng, 2)
        reads(nest(steps, leaf), dotted(steps), leaf)


def check_get_digit_string_dict_key(rng):
    for key in ("0", "007", str(number(rng))):
        leaf = number(rng)
        reads({key: {"q": leaf}}, f"{key}.q", leaf)


def check_get_int_dict_key(rng):
    for key in (0, number(rng)):
        leaf = number(rng)
        reads({key: {"q": leaf}}, f"{key}.q", leaf)
    reads({-1: 5}, "-1", FALLBACK)


def check_get_string_key_wins_over_int(rng):
    for key in (0, number(rng)):
        reads({key: "integer", str(key): "string"}, str(key), "string")
        reads({str(key): "string", key: "integer"}, str(key), "string")


def check_get_index_out_of_range(rng):
    for values in ([], items(rng), items(rng)):
        reads(values, str(len(values)), FALLBACK)
        reads({"a": values}, f"a.{len(values) + number(rng)}.b", FALLBACK)


def check_get_negative_index(rng):
    values = items(rng)
    for index in (-1, -len(values), -9):
        reads(values, str(index), FALLBACK)


def check_get_descend_non_container(rng):
    for leaf in (number(rng), "text", (1, 2), None, 1.5):
        (key,) = keys(rng, 1)
        for segment in ("0", "real"):
            reads({key: leaf}, f"{key}.{segment}", FALLBACK)


def check_get_no_raise_on_bad_path(rng):
    for segment in (*keys(rng, 2), "+1", " 1", "0_1", "1a", "-"):
        reads({"a": items(rng)}, f"a.{segment}", FALLBACK)


def check_set_nested_dict(rng):
    for depth in (1, 2, 3, 5):
        steps, leaf = keys(rng, depth), number(rng)
        writes({}, dotted(steps), leaf, nest(steps, leaf))


def check_set_into_existing(rng):
    a, b = keys(rng, 2)
    for inner, last in (({b: 1}, b), ({}, b), ([1], 0), ([], 0)):
        leaf = number(rng)
        writes({a: inner}, f"{a}.{last}", leaf, nest([a, last], leaf))
        equal(inner, nest([last], leaf), "After set_, the container that was already there")


def check_set_creates_list_intermediate(rng):
    a, b = keys(rng, 2)
    for steps in ([a, 0], [a, 0, b], [a, b, 0, 0], [a, rng.randint(1, 12), b]):
        writes({}, dotted(steps), 5, nest(steps, 5))


def check_set_pads_list(rng):
    for values in ([], items(rng)):
        for gap in (0, 1, rng.randint(2, 6)):
            writes(list(values), str(len(values) + gap), "x", [*values, *[None] * gap, "x"])
            writes(list(values), f"{len(values) + gap}.k", "x", [*values, *[None] * gap, {"k": "x"}])


def check_set_preserves_sibling(rng):
    a, b, c = keys(rng, 3)
    n = number(rng)
    writes({a: {b: [1]}, c: 2}, f"{a}.{c}", n, {a: {b: [1], c: n}, c: 2})
    writes({a: [{b: 1}, 2, 3]}, f"{a}.0.{c}", n, {a: [{b: 1, c: n}, 2, 3]})
    writes({a: {b: 1}}, f"{a}.3", n, {a: {b: 1, "3": n}})
    writes([1, 2, 3], "1", n, [1, n, 3])


def check_set_existing_key(rng):
    key, leaf = number(rng), number(rng)
    writes({key: 0}, str(key), leaf, {key: leaf})
    writes({key: 0, str(key): 0}, str(key), leaf, {key: 0, str(key): leaf})
    writes({key: {"a": 1}}, f"{key}.b", leaf, {key: {"a": 1, "b": leaf}})
    writes({str(key): {"a": 1}}, f"{key}.b", leaf, {str(key): {"a": 1, "b": leaf}})


def check_set_replaces_leaf(rng):
    for old in (None, number(rng), "text", (1, 2)):
        a, b = keys(rng, 2)
        writes({a: old}, f"{a}.{b}", 5, {a: {b: 5}})
        writes([old], f"0.{b}", 5, [{b: 5}])


def check_set_empty_path(rng):
    for obj in ({"a": number(rng)}, items(rng)):
        writes(obj, "", 5, copy.copy(obj))


def check_set_roundtrip(rng):
    for steps in smallest_first(any_steps(rng, rng.randint(1, 5)) for _ in range(25)):
        obj, leaf = {} if isinstance(steps[0], str) else [], rng.choice([None, 0, number(rng), [1]])
        writes(obj, dotted(steps), leaf, nest(steps, leaf))
        reads(obj, dotted(steps), leaf)


def check_import_paths():
    for module in (deepget, public):
        for name in ["get", "set_"]:
            assert hasattr(module, name), f"{module.__name__} has no {name}"
