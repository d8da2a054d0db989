"""From what somebody handed in, a folder or an archive, to the root of their project."""

from auditor.intake.limits import Limits
from auditor.intake.roots import find_root
from auditor.intake.submission import open_submission
from auditor.intake.unpacking import unpack

__all__ = ["Limits", "find_root", "open_submission", "unpack"]
