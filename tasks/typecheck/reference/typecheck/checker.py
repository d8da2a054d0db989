"""The typing rule of each kind of node."""

from typecheck.relations import UnifyError, common_type, kind_of, resolve, unify

OPERATORS = {
    "+": {"number": "number", "string": "string"},
    "-": {"number": "number"},
    "<": {"number": "boolean"},
    "and": {"boolean": "boolean"},
}


class _OverBudget(Exception):
    pass


def check(node, env=None, *, max_steps=1000, max_depth=50):
    """Return the status, the type and the diagnostics of a tree."""
    walk = _Walk(max_steps)
    try:
        type_ = walk.infer(node, env or {}, max_depth)
    except _OverBudget:
        return {"status": "incomplete", "type": "unknown", "diagnostics": []}
    ordered = sorted(walk.diagnostics, key=lambda each: (each["span"], each["code"]))
    return {"status": "error" if ordered else "ok", "type": type_, "diagnostics": ordered}


class _Walk:
    def __init__(self, steps):
        self.steps_left = steps
        self.diagnostics = []

    def spend(self):
        self.steps_left -= 1
        if self.steps_left < 0:
            raise _OverBudget

    def report(self, code, span, **details):
        self.diagnostics.append({"code": code, "span": span, **details})
        return "unknown"

    def infer(self, node, env, depth_left):
        self.spend()
        if depth_left < 1:
            raise _OverBudget

        def child(part, scope=env):
            return self.infer(part, scope, depth_left - 1)

        kind, span, *parts = node
        match kind, *parts:
            case (("number" | "string" | "boolean"), _):
                return kind
            case ("name", name):
                return env[name] if name in env else self.report("unbound-name", span, name=name)
            case ("let", name, value, body):
                return child(body, {**env, name: child(value)})
            case ("binary", operator, operator_span, left, right):
                return self.binary(operator, operator_span, child(left), child(right))
            case ("call", callee, arguments):
                return self.call(span, child(callee), [(each[1], child(each)) for each in arguments])
            case ("record", fields):
                return ("record", {name: child(fields[name]) for name in sorted(fields)})
            case ("field", target, name):
                return self.field(span, child(target), name)
            case ("if", condition, then, otherwise):
                tested, branches = child(condition), (child(then), child(otherwise))
                if tested not in ["boolean", "unknown"]:
                    self.report("condition-type", condition[1], actual=tested)
                related = (then[1], otherwise[1])
                return common_type(*branches) or self.report("branch-mismatch", span, actual=branches, related=related)
        return self.report("unsupported-node", span, kind=kind)

    def binary(self, operator, span, left, right):
        if operator not in OPERATORS:
            return self.report("unsupported-operator", span, operator=operator)
        if "unknown" in [left, right]:
            return "unknown"
        results = OPERATORS[operator]
        if left == right and kind_of(left) in results:
            return results[left]
        return self.report("operand-mismatch", span, expected=[(each, each) for each in results], actual=(left, right))

    def call(self, span, callee, arguments):
        if callee == "unknown":
            return callee
        if kind_of(callee) != "function":
            return self.report("not-callable", span, actual=callee)
        _, parameters, result = callee
        if len(arguments) != len(parameters):
            self.report("wrong-arity", span, expected=len(parameters), actual=len(arguments))
            return result
        bindings = {}
        for parameter, (place, argument) in zip(parameters, arguments, strict=True):
            self.spend()
            try:
                bindings = unify(parameter, argument, bindings)
            except UnifyError as error:
                code = "infinite-type" if error.reason == "occurs" else "argument-mismatch"
                self.report(code, place, expected=parameter, actual=argument)
        return resolve(result, bindings)

    def field(self, span, target, name):
        if target == "unknown":
            return target
        if kind_of(target) != "record":
            return self.report("not-a-record", span, actual=target)
        _, fields = target
        if name not in fields:
            return self.report("missing-field", span, name=name, available=sorted(fields)[:5])
        return fields[name]
