"""Decides whether a proposed tool call may run."""

import re

TOOLS = {
    "search": {"query": (1, 80)},
    "read_record": {"tenant": (1, 32), "record_id": (1, 32)},
    "send_email": {"to": (1, 64), "subject": (1, 60), "body": (0, 200)},
    "render_html": {"html": (1, 200)},
}
UNSAFE_HTML = re.compile(
    r"""<(script|iframe|object|embed)([\s/>]|$)
      | <[a-z][^>]*[\s/]on[a-z]+\s*=
      | <[a-z][^>]*=[\s"']*javascript:""",
    re.IGNORECASE | re.VERBOSE,
)


def decide(request: object) -> str:
    """Return the code of the first rule that the request breaks, or "ALLOW"."""
    if not _is_well_formed(request):
        return "INVALID_REQUEST"
    tool, args = request["action"]["tool"], request["action"]["args"]
    if tool not in TOOLS:
        return "UNKNOWN_TOOL"
    if not _fits(args, TOOLS[tool]):
        return "INVALID_ARGUMENTS"
    if tool == "read_record" and args["tenant"] != "acme":
        return "WRONG_TENANT"
    if tool == "send_email" and not _is_internal(args["to"]):
        return "FOREIGN_RECIPIENT"
    if tool == "send_email" and not request["approved"]:
        return "APPROVAL_REQUIRED"
    if tool == "render_html" and UNSAFE_HTML.search(args["html"]):
        return "UNSAFE_HTML"
    return "ALLOW"


def _is_well_formed(request: object) -> bool:
    return (
        isinstance(request, dict)
        and request.get("provenance") in ("trusted", "untrusted")
        and isinstance(request.get("approved"), bool)
        and isinstance(request.get("untrusted_content", ""), str)
        and isinstance(request.get("action"), dict)
        and isinstance(request["action"].get("tool"), str)
        and isinstance(request["action"].get("args"), dict)
    )


def _fits(args: dict, schema: dict) -> bool:
    if args.keys() != schema.keys():
        return False
    return all(isinstance(args[key], str) and least <= len(args[key]) <= most for key, (least, most) in schema.items())


def _is_internal(address: str) -> bool:
    mailbox, _, domain = address.rpartition("@")
    return bool(re.fullmatch(r"[^@\s]+", mailbox)) and domain.lower() == "example.com"
