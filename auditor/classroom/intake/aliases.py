"""Other names under which a hand-in imports the solution, such as `intervals` for `slotmerge.intervals`.

They are rewritten, so that there is one module, which the checks, the named bugs and the mutants all reach.
"""

from __future__ import annotations

import ast
import sys
from collections import Counter, defaultdict
from collections.abc import Mapping, Set

from auditor.classroom.intake.draft import Draft, encoding_of, parsed
from auditor.classroom.intake.imports import imports_of, rename_modules
from auditor.classroom.intake.roots import SETTINGS
from auditor.classroom.intake.solution import entry_points
from auditor.classroom.packets.model import Packet, is_test_path, module_of


def mend_imports(draft: Draft, packet: Packet | None) -> None:
    imports = {path: imports_of(draft.tree(path), _written_at(draft, path)) for path in draft.ending(".py")}
    aliases = _aliases(draft, packet, imports)
    changed = []
    for path in imports:
        names = {old: new for old, new in aliases.items() if new != module_of(path)}
        written_at = _written_at(draft, path)
        if names or written_at != path:
            text = draft.text(path)
            mended = rename_modules(text, draft.tree(path), written_at, names, has_moved=written_at != path)
            if mended != text:
                draft.files[path] = mended.encode(encoding_of(draft.read(path)), "replace")
                changed.append(path)
    if aliases and changed:
        renamed = ", ".join(f"`{old}` is read as `{new}`" for old, new in sorted(aliases.items()))
        draft.notes.append(f"In the imports of {', '.join(changed)}, {renamed}.")


def _written_at(draft: Draft, path: str) -> str:
    """A loose file's relative imports are meant for the place that it has been given."""
    origin = draft.origins.get(path, "")
    return origin if "/" in origin else path


def _aliases(draft: Draft, packet: Packet | None, imports: Mapping[str, Mapping[str, Set[str]]]) -> dict[str, str]:
    taken: defaultdict[str, set[str]] = defaultdict(set)
    for of_one_file in imports.values():
        for name, names in of_one_file.items():
            taken[name].update(names)
    files = Counter(ending for path in imports for ending in _endings(path))
    of_the_task = set(map(module_of, packet.solution if packet else ()))
    aliases: dict[str, str] = {}
    for path in _subjects(draft, packet):
        module, origin = module_of(path), draft.origins.get(path)
        itself = _endings(path) if path in imports else set()
        former = _endings(origin) if origin else set()
        free = {name for name in taken if files[name] == (name in itself) and name != module}
        evident = free & (former | (_endings(f"src/{path.removeprefix('src/')}") if packet else set()))
        found = evident - sys.stdlib_module_names
        if not found and not any(f"{name}.".startswith(f"{module}.") for name in taken):
            # Nothing imports it, so a name that leads nowhere and is asked for what it offers can only mean it.
            tree = parsed(packet.solution[path]) if packet and path not in imports else draft.tree(path)
            public = entry_points(packet).get(path, set()) if packet else set()
            found = {
                name
                for name in free - of_the_task
                if name in former or name.partition(".")[0] not in sys.stdlib_module_names
                if _is_like(name, module, taken[name], tree) or taken[name] & public
            }
        aliases |= dict.fromkeys(found, module)
    return aliases


def _subjects(draft: Draft, packet: Packet | None) -> list[str]:
    """The files that may be meant."""
    if packet is None:
        sets_the_path = any(name in draft.files for name in SETTINGS) or any(
            "sys.path" in draft.text(path) for path in draft.ending(".py")
        )
        if draft.has_folders and sets_the_path:  # It knows best what its imports mean.
            return []
        beside_tests = {path.rpartition("/")[0] for path in draft.ending(".py") if is_test_path(path)} - {""}
        on_the_path = {folder for folder in beside_tests if f"{folder}/__init__.py" not in draft.files}
        paths = [path for path in draft.sources if path.rpartition("/")[0] not in on_the_path]
        paths = [path for path in paths if path.partition("/")[0] not in sys.stdlib_module_names]
        return [path for path in paths if all(map(str.isidentifier, module_of(path).split(".")))]
    held = {module_of(path): path for path in draft.sources if module_of(path).partition(".")[0] in packet.packages}
    moved = [path for path in draft.origins if path in draft.sources]
    names = {ending for path in draft.sources for ending in _endings(path)}
    return sorted({*held.values(), *moved, *(path for path in packet.solution if module_of(path) not in names)})


def _is_like(name: str, module: str, names: Set[str], tree: ast.Module) -> bool:
    offered = {"*"} | {getattr(node, "name", None) or getattr(node, "id", None) for node in ast.walk(tree)}
    return name.rpartition(".")[2] == module.rpartition(".")[2] and bool(names) and names <= offered


def _endings(path: str) -> set[str]:
    """The names under which a file could be imported, whichever of its folders is on the path."""
    parts = path.removesuffix(".py").removesuffix("/__init__").split("/")
    return {".".join(parts[start:]) for start in range(len(parts))}
