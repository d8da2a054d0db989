"""Each check uses only its own ticket and earlier ones. Until ticket 8, diagnostics may come in any order."""

import copy
import itertools

import typecheck
from audit_checks import call, equal, recorded, same

N, S, B, U = "number", "string", "boolean", "unknown"
X, Y, Z = (("var", name) for name in "xyz")
INCOMPLETE = {"status": "incomplete", "type": U, "diagnostics": []}


def word(rng):
    return "".join(rng.choices("ghjklpqvw", k=4))


def at(rng):
    start = rng.randint(0, 900)
    return (start, start + rng.randint(1, 30))


def node(rng, kind, *parts):
    return (kind, at(rng), *parts)


def literal(rng, kind):
    return node(rng, kind, {N: 1, S: "s", B: True}[kind])


def function(*types):
    return ("function", types[:-1], types[-1])


def record(**fields):
    return ("record", fields)


def issue(code, span, **details):
    return {"code": code, "span": span, **details}


def typed(rng, *types):
    """A name of each type, the environment that they need, and the diagnostics of those that are unbound."""
    names = [node(rng, "name", f"n{index}") for index in range(len(types))]
    env = {name[2]: type_ for name, type_ in zip(names, types, strict=True) if type_ != U}
    return names, env, [issue("unbound-name", name[1], name=name[2]) for name in names if name[2] not in env]


def gives(tree, env, type_, issues=(), *, ordered=False, **limits):
    arguments = [tree] if env is None else [tree, env]
    given = copy.deepcopy(arguments)
    result = call(typecheck.check, *given, **limits).value
    if not ordered and isinstance(result, dict) and isinstance(result.get("diagnostics"), list):
        found = sorted(result["diagnostics"], key=lambda each: [not same(each, wanted) for wanted in issues])
        result = {**result, "diagnostics": found}
    expected = {"status": "error" if issues else "ok", "type": type_, "diagnostics": list(issues)}
    equal(result, expected, f"check(*{arguments}, **{limits})" if limits else f"check(*{arguments})")
    equal(given, arguments, "what check was given, afterwards,")


def check_literals(rng):
    for kind, value in itertools.product([N, S, B], ["", word(rng), "true", "12", 0, rng.random(), True, None]):
        gives(node(rng, kind, value), None, kind)


def check_unsupported_nodes(rng):
    for kind, parts in itertools.product([word(rng), "Number", U], [[], [1], [node(rng, word(rng)), 2]]):
        tree = node(rng, kind, *parts)
        gives(tree, None, U, [issue("unsupported-node", tree[1], kind=kind)])


def check_names(rng):
    for type_ in (N, S, U, function(N, B), record(a=S)):
        name = node(rng, "name", word(rng))
        gives(name, {name[2]: type_, "other": B}, type_)
        for env in (None, {name[2].upper(): type_}):
            gives(name, env, U, [issue("unbound-name", name[1], name=name[2])])


def check_scope(rng):
    for outer, inner in itertools.permutations([N, S, B], 2):
        name = word(rng)
        use = node(rng, "name", name)
        unbound = [issue("unbound-name", use[1], name=name)]
        shadow = node(rng, "let", name, literal(rng, inner), use)
        gives(shadow, {name: outer}, inner)
        gives(node(rng, "let", name, literal(rng, outer), shadow), None, inner)
        sibling = node(rng, "let", "other", shadow, use)
        gives(node(rng, "let", name, literal(rng, outer), sibling), None, outer)
        gives(sibling, {name: outer}, outer)
        gives(sibling, {}, U, unbound)
        gives(node(rng, "let", name, use, use), {name: outer}, outer)
        gives(node(rng, "let", name, use, use), None, U, unbound)
        gives(node(rng, "let", "unused", use, literal(rng, inner)), None, inner, unbound)


def check_operators(rng):
    table = {"+": {N: N, S: S}, "-": {N: N}, "<": {N: B}, "and": {B: B}}
    pairs = [*itertools.product([N, S, B], repeat=2), (N, record(a=N)), (record(), record()), (X, X)]
    for operator, pair in itertools.product(table, pairs):
        names, env, _ = typed(rng, *pair)
        tree = node(rng, "binary", operator, at(rng), *names)
        allowed = [(each, each) for each in table[operator]]
        if pair in allowed:
            gives(tree, env, table[operator][pair[0]])
        else:
            gives(tree, env, U, [issue("operand-mismatch", tree[3], expected=allowed, actual=pair)])


def check_operator_recovery(rng):
    for pair in ((U, N), (S, U), (U, U), (N, N)):
        names, env, issues = typed(rng, *pair)
        odd = node(rng, "binary", rng.choice(["*", "or", "<="]), at(rng), *names)
        gives(odd, env, U, [*issues, issue("unsupported-operator", odd[3], operator=odd[2])])
        for operator in ("+", "<") if issues else ():
            gives(node(rng, "binary", operator, at(rng), *names), env, U, issues)


def call_of(rng, callee, *arguments):
    names, env, issues = typed(rng, callee, *arguments)
    return node(rng, "call", names[0], names[1:]), env, issues


def check_arguments(rng):
    choices = [N, S, function(N, S), function(N, N), function(N, N, S), record(a=N), record(a=S), record(a=N, b=N)]
    for count in (0, 1, 2, 2, 3, 3):
        parameters, result = rng.choices(choices, k=count), rng.choice(choices)
        for given in (parameters, rng.choices(choices, k=count), [B] * count):
            tree, env, _ = call_of(rng, function(*parameters, result), *given)
            rows = zip(tree[3], parameters, given, strict=True)
            gives(
                tree,
                env,
                result,
                [issue("argument-mismatch", n[1], expected=p, actual=g) for n, p, g in rows if p != g],
            )
    for parameter, given in ((N, U), (U, S), (record(a=N), record(a=U)), (function(U, S), function(N, S))):
        tree, env, issues = call_of(rng, function(parameter, B), given)
        gives(tree, env, B, issues)


def check_arity(rng):
    for wanted, count in itertools.permutations(range(4), 2):
        tree, env, issues = call_of(rng, function(*[N] * wanted, S), *[B, N, U][3 - count :])
        gives(tree, env, S, [*issues, issue("wrong-arity", tree[1], expected=wanted, actual=count)])


def check_callees(rng):
    for callee in (N, S, record(a=N), U):
        tree, env, issues = call_of(rng, callee, N, U)
        gives(tree, env, U, issues + [issue("not-callable", tree[1], actual=callee)] * (callee != U))


def unifies(left, right, bindings, *answers):
    for pair in ((left, right), (right, left)):
        given = copy.deepcopy(bindings)
        outcome = call(typecheck.unify, *pair, given)
        if isinstance(answers[0], str):
            equal(getattr(outcome.raises(typecheck.UnifyError), "reason", None), answers[0], f"the reason for {pair}")
        else:
            wanted = " or ".join(map(repr, answers)) + ", as a new dict"
            outcome.satisfies(lambda got, old=given: got is not old and any(same(got, a) for a in answers), wanted)
        equal(given, bindings, f"the bindings given to unify{pair}, afterwards,")


def check_unification(rng):
    call(typecheck.unify, X, N).returns({"x": N})
    for _ in range(3):
        a, b = rng.sample([N, S, B, record(**{word(rng): N}), function(S, B)], 2)
        unifies(a, a, {"z": b}, {"z": b})
        unifies(function(X, b), function(a, Y), {}, {"x": a, "y": b})
        unifies(record(p=X, q=Y), record(q=b, p=a), {}, {"x": a, "y": b})
        unifies(function(X, Y), function(Y, a), {}, {"x": a, "y": a})
        unifies(Y, a, {"x": function(Y, record(p=Y))}, {"x": function(a, record(p=a)), "y": a})
        unifies(Y, function(X, Z), {"x": a}, {"x": a, "y": function(a, Z)})
        unifies(X, a, {"x": b}, "mismatch")
        unifies(function(X, X), function(a, b), {"z": a}, "mismatch")
        unifies(a, U, {}, {})
    unifies(X, X, {}, {})
    unifies(X, Y, {}, {"x": Y}, {"y": X})
    unifies(X, U, {}, {"x": U})
    unifies(record(p=X, q=X), record(q=N, p=U), {}, {"x": U})
    unifies(function(record(p=X), X), function(record(p=N), U), {}, {"x": N})
    unifies(function(N, N, X), function(N, N, S), {}, {"x": S})
    for one, other in ((function(X, X), function(N, N, N)), (record(p=X), record(q=N)), (record(), record(p=N))):
        unifies(one, other, {}, "mismatch")


def check_occurs(rng):
    for inner in (function(X, N), function(N, X), function(N, X, N), record(a=N, **{word(rng): X})):
        unifies(X, inner, {}, "occurs")
        unifies(X, function(S, inner), {"z": N}, "occurs")
        unifies(X, record(p=Y), {"y": inner}, "occurs")
        unifies(function(Z, X, N), function(N, inner, S), {}, "occurs")
        unifies(function(N, X), function(S, inner), {}, "mismatch")


def check_generic_calls(rng):
    for a, b in itertools.permutations([N, S, record(**{word(rng): B})], 2):
        tree, env, _ = call_of(rng, function(X, Y, record(p=X, q=Y, r=Z)), a, b)
        gives(tree, env, record(p=a, q=b, r=Z))
        tree, env, _ = call_of(rng, function(X, X, X), a, b)
        gives(tree, env, a, [issue("argument-mismatch", tree[3][1][1], expected=X, actual=b)])
        tree, env, _ = call_of(rng, function(function(X, B), X, X), function(a, a), b)
        gives(tree, env, b, [issue("argument-mismatch", tree[3][0][1], expected=function(X, B), actual=function(a, a))])
        (f, one, other), env, _ = typed(rng, function(X, X), a, b)
        gives(node(rng, "let", "v", node(rng, "call", f, [one]), node(rng, "call", f, [other])), env, b)
    tree, env, _ = call_of(rng, function(X, N), function(X, S))
    gives(tree, env, N, [issue("infinite-type", tree[3][0][1], expected=X, actual=function(X, S))])


def check_records(rng):
    gives(node(rng, "record", {}), None, record())
    for types in itertools.permutations([N, record(a=S), U]):
        names, env, issues = typed(rng, *types)
        keys = [word(rng) + letter for letter in "abc"]
        tree = node(rng, "record", dict(zip(keys, names, strict=True)))
        gives(tree, env, ("record", dict(zip(keys, types, strict=True))), issues)
        gives(node(rng, "field", tree, keys[1]), env, types[1], issues)
    for type_ in (N, function(N, N), U):
        (target,), env, issues = typed(rng, type_)
        tree = node(rng, "field", target, word(rng))
        gives(tree, env, U, issues or [issue("not-a-record", tree[1], actual=type_)])


def check_missing_fields(rng):
    for count in (0, 1, 4, 5, 6, 8):
        keys = [letter + word(rng) for letter in "abcdefgh"[:count]]
        (target,), env, _ = typed(rng, ("record", dict.fromkeys(reversed(keys), S)))
        absent = node(rng, "field", target, word(rng))
        issues = [issue("missing-field", absent[1], name=absent[3], available=keys[:5])]
        gives(absent, env, U, issues)
        if keys:
            gives(node(rng, "let", "v", absent, node(rng, "field", target, keys[-1])), env, S, issues)


def check_conditions(rng):
    for type_ in (B, U, N, S, record(a=B)):
        names, env, issues = typed(rng, type_, S, S)
        issues += [issue("condition-type", names[0][1], actual=type_)] * (type_ not in (B, U))
        gives(node(rng, "if", *names), env, S, issues)


def check_branches(rng):
    a, b = rng.sample([N, S, B], 2)
    cases = [(a, a, a), (function(a, b),) * 3, (a, U, U), (U, U, U), (a, b, None), (a, record(p=a), None), (X, a, None)]
    cases += [
        (function(a, a), function(a, b), None),
        (record(p=a, q=a), record(p=a, r=b), record(p=a)),
        (record(p=a), record(q=a), record()),
        (record(p=a, q=a), record(p=a, q=b), None),
        (record(p=a, q=U), record(p=a, q=b), record(p=a, q=U)),
        (record(p=record(q=a, r=a)), record(p=record(q=a)), record(p=record(q=a))),
        (record(p=record(q=a)), record(p=record(q=b)), None),
    ]
    for *pair, common in cases:
        for types in (tuple(pair), tuple(reversed(pair))):
            names, env, issues = typed(rng, B, *types)
            tree = node(rng, "if", *names)
            issues += [issue("branch-mismatch", tree[1], actual=types, related=(names[1][1], names[2][1]))] * (
                not common
            )
            gives(tree, env, common or U, issues)


def check_sorting(rng):
    start = rng.randint(3, 8)
    spans = [(start, 9), (start, 50), (start + 10, 20)]
    for given in itertools.permutations(spans):
        tree = node(rng, "record", {key: ("name", span, "v") for key, span in zip("abc", given, strict=True)})
        gives(
            tree, None, record(a=U, b=U, c=U), [issue("unbound-name", span, name="v") for span in spans], ordered=True
        )
    odd = issue("unsupported-node", spans[0], kind="odd")
    for span in spans[:2]:
        unbound = issue("unbound-name", span, name="v")
        for pair in itertools.permutations([("odd", spans[0]), ("name", span, "v")]):
            gives(
                node(rng, "let", "w", *pair),
                None,
                U,
                [unbound, odd] if span == spans[0] else [odd, unbound],
                ordered=True,
            )


def check_ties(rng):
    span = at(rng)
    for names in ("qp", "pq", "pp"):
        first, second = (("name", span, name) for name in names)
        issues = [issue("unbound-name", span, name=name) for name in names]
        for fields in itertools.permutations([("a", first), ("b", second)]):
            gives(node(rng, "record", dict(fields)), None, record(a=U, b=U), issues, ordered=True)
        for parts in (
            ("binary", "+", span, first, second),
            ("call", first, [second]),
            ("if", first, second, literal(rng, N)),
        ):
            gives(node(rng, *parts), None, U, issues, ordered=True)


def check_publishing(rng):
    for _ in range(6):
        editor, history = recorded(typecheck.Coordinator), {"a": [], "b": []}
        for step in range(14):
            document = rng.choice("aab")
            past = history[document]
            begun = [version for event, version, _ in past if event == "begin"]
            version = max(begun, default=-1) + rng.choice([-1, 0, 0, 1])
            action = rng.choice(["begin", "begin", "finish", "finish", "finish", "cancel"])
            if action == "cancel":
                call(editor.cancel, document).satisfies(lambda _: True, "")
            elif action == "finish":
                is_running = past[-1:] == [("begin", version, None)]
                call(editor.finish, document, version, step).returns(is_running)
                action = action if is_running else None
            elif begun and version <= max(begun):
                call(editor.begin, document, version).raises(ValueError)
                action = None
            else:
                call(editor.begin, document, version).satisfies(lambda _: True, "")
            if action:
                past.append((action, version, step if action == "finish" else None))
            for name, events in history.items():
                shown = [event[1:] for event in events if event[0] == "finish"]
                call(editor.published, name).returns(shown[-1] if shown else None)
    editor, version = recorded(typecheck.Coordinator), rng.randint(1, 99)
    editor.begin("a", version)
    editor.begin("a", version + 1)
    for document, number, is_running in (
        ("a", 0, False),
        ("a", 2, False),
        ("b", 1, False),
        ("a", 1, True),
        ("a", 1, False),
    ):
        call(editor.finish, document, version + number, word(rng)).returns(is_running)
    call(editor.begin, "a", version + 1).raises(ValueError)


def check_releasing(rng):
    version = rng.randint(1, 99)
    endings = [("cancel", "a"), ("finish", "a", version, "r"), ("begin", "a", version + 1)]
    for order in itertools.permutations(endings):
        editor, released = recorded(typecheck.Coordinator), []
        editor.begin("a", version, lambda log=released: log.append("a"))
        editor.begin("b", version, release=lambda log=released: log.append("b"))
        editor.finish("a", version - 1, "r")
        call(editor.begin, "a", version, lambda log=released: log.append("refused")).raises(ValueError)
        equal(released, [], "what is released while both checks are running")
        for method, *arguments in order:
            getattr(editor, method)(*arguments)
            equal(released, ["a"], f"what is released after {method}, in the sequence {order},")


def check_step_budget(rng):
    one, f, env = literal(rng, N), node(rng, "name", "f"), {"f": function(N, N, S)}
    cases = [(one, 1, N), (node(rng, "call", f, [one, one]), 6, S), (node(rng, "let", "v", one, one), 3, N)]
    for count in (rng.randint(2, 9), rng.randint(10, 20)):
        cases.append(
            (node(rng, "field", node(rng, "record", dict.fromkeys(map(str, range(count)), one)), "0"), count + 2, N)
        )
    for tree, steps, type_ in cases:
        call(typecheck.check, tree, env, max_steps=steps - 1).returns(INCOMPLETE)
        gives(tree, env, type_, max_steps=steps)
    short = node(rng, "call", f, [one])
    gives(short, env, S, [issue("wrong-arity", short[1], expected=2, actual=1)], max_steps=3)
    call(typecheck.check, node(rng, "let", "v", f, one), max_steps=2).returns(INCOMPLETE)
    for count, status in ((999, "ok"), (1000, "incomplete")):
        wide = node(rng, "record", dict.fromkeys(map(str, range(count)), one))
        equal(typecheck.check(wide)["status"], status, f"the status of a record of {count} literals")


def check_depth_budget(rng):
    def nested(depth):
        tree = one
        for level in range(depth - 1):
            tree = ("let", one[1], "v", *((tree, one) if level % 2 else (one, tree)))
        return tree

    one = literal(rng, N)
    for depth in (1, 2, rng.randint(3, 6)):
        gives(nested(depth), None, N, max_depth=depth)
        call(typecheck.check, nested(depth), max_depth=depth - 1).returns(INCOMPLETE)
    gives(node(rng, "record", dict.fromkeys("abcd", one)), None, record(a=N, b=N, c=N, d=N), max_depth=2)
    for depth, status in ((50, "ok"), (51, "incomplete"), (1500, "incomplete")):
        equal(typecheck.check(nested(depth))["status"], status, f"the status of lets that are {depth} deep")
