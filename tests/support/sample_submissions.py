"""Submissions with a known verdict, and a short way to grade them."""

import functools
import json
import tomllib

from locations import SAMPLE_FOLDER

from auditor.classroom.grading.grader import grade_submission
from auditor.classroom.grading.prepared import prepare
from auditor.classroom.packets.handout import write_new_folder
from auditor.classroom.packets.shelf import find_packet
from auditor.sandbox import unavailable

PACKETS = SAMPLE_FOLDER / "graded" / "packets"
CAN_CONFINE = unavailable() is None

SHARED = json.loads((SAMPLE_FOLDER / "submissions" / "expected.json").read_text())
STYLES = {
    name: {"verdict": verdict, "any_of": [], **sample}
    for file, verdict in (("honest.toml", "pass"), ("hollow.toml", "fail"))
    for name, sample in tomllib.loads((SAMPLE_FOLDER / "graded" / file).read_text()).items()
}
EXPECTED = SHARED | STYLES


@functools.cache
def prepared(task="slotmerge"):
    return prepare(find_packet(task), sandbox=CAN_CONFINE)


def submission(folder, files, task="slotmerge", remove=()):
    """The task's reference solution, with `files` laid over it."""
    encoded = {path: text if isinstance(text, bytes) else text.encode() for path, text in files.items()}
    whole = {**prepared(task).packet.reference, **encoded}
    write_new_folder(folder, {path: data for path, data in whole.items() if path not in remove})
    return folder


def sample(name, folder):
    if name in SHARED:
        return SAMPLE_FOLDER / "submissions" / name
    return submission(folder, STYLES[name]["files"], remove=STYLES[name].get("remove", ()))


def grade(path, task="slotmerge"):
    return grade_submission(prepared(task), path, jobs=1)


def codes(result, severity=None):
    return {finding.code for finding in result.findings if severity in (None, finding.severity)}


def row(result, name):
    return next(each for each in result.grade.rows if each.id == name)
