"""How two types relate: unification, and the common type of two branches."""


class UnifyError(Exception):
    def __init__(self, reason):
        self.reason = reason


def kind_of(type_):
    return type_ if isinstance(type_, str) else type_[0]


def unify(left, right, bindings=None):
    """Return the bindings, with those added that make the two types fit."""
    found = dict(bindings or {})
    pending = [[left, right]]
    while pending:
        one, other = (resolve(side, found) for side in pending.pop(0))
        if one == other:
            continue
        if kind_of(one) == "var":
            found = _bind(one, other, found)
        elif kind_of(other) == "var":
            found = _bind(other, one, found)
        elif "unknown" not in [one, other]:
            if _outline(one) != _outline(other):
                raise UnifyError("mismatch")
            pending = [*zip(_parts(one), _parts(other), strict=True), *pending]
    return found


def resolve(type_, bindings):
    match type_:
        case ("var", name):
            return bindings.get(name, type_)
        case ("function", parameters, result):
            return ("function", tuple(resolve(each, bindings) for each in parameters), resolve(result, bindings))
        case ("record", fields):
            return ("record", {name: resolve(each, bindings) for name, each in fields.items()})
    return type_


def common_type(one, other):
    """None if there is none."""
    if one == other:
        return one
    if "unknown" in [one, other]:
        return "unknown"
    match one, other:
        case ("record", ours), ("record", theirs):
            shared = {name: common_type(ours[name], theirs[name]) for name in ours if name in theirs}
            return ("record", shared) if all(shared.values()) else None
    return None


def _bind(variable, type_, bindings):
    if _mentions(type_, variable):
        raise UnifyError("occurs")
    _, name = variable
    return {old: resolve(each, {name: type_}) for old, each in bindings.items()} | {name: type_}


def _mentions(type_, variable):
    return type_ == variable or any(_mentions(part, variable) for part in _parts(type_))


def _outline(type_):
    """What two types must share before their parts are compared."""
    match type_:
        case ("function", parameters, _):
            return len(parameters)
        case ("record", fields):
            return set(fields)
    return type_


def _parts(type_):
    match type_:
        case ("function", parameters, result):
            return [*parameters, result]
        case ("record", fields):
            return [fields[name] for name in sorted(fields)]
    return []
