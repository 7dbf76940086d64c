"""Makes a refusal that ends the program read as a list of problems.

src/refusals/index.ts does the same in Node.js. jsii passes on only the text of an error,
so a refusal is told by that, and by the call that raised it. Other exceptions keep their traceback.
"""

import os
import re
import sys
import traceback
from pathlib import Path
from types import TracebackType

import jsii
from jsii.errors import JavaScriptError

__all__ = ["list_refusals"]

PACKAGE = Path(__file__).parent
LIBRARIES = (PACKAGE.parent, Path(jsii.__file__).parent.parent)
# jsii may put the name of the JavaScript error first. That of a refusal is plain "Error".
NAME = re.compile(r"^\w+: (?=Validation failed)|^Error: ")
FAULT = re.compile(r"\w+Error: ")
FAILED_VALIDATION = re.compile(r"Validation failed( with the following errors:\n|\. )")
LIST = re.compile(r"(\d+ problems|Validation failed with the following errors):\n")


def list_refusals() -> None:
    """Has a refusal that ends the program print as a list of problems, without a traceback.

    Any other exception goes to the hook that was there before. The exit code stays as it is.
    """
    earlier = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        frames = traceback.extract_tb(trace)
        problems = _problems_of(error, frames)
        if problems and not os.environ.get("KEELSON_TRACE"):
            _report(problems, frames)
        else:
            earlier(kind, error, trace)

    sys.excepthook = hook


def _report(problems: list[str], frames: traceback.StackSummary) -> None:
    for problem in problems:
        print(f"error: {problem}", file=sys.stderr)
    count = "1 problem" if len(problems) == 1 else f"{len(problems)} problems"
    place = _place_in_program(frames)
    print(f"\n{count} stopped {place}. Set KEELSON_TRACE=1 for a stack trace.", file=sys.stderr)


def _problems_of(error: BaseException, frames: traceback.StackSummary) -> list[str]:
    """None are returned for an error that is no refusal."""
    if type(error) is not RuntimeError or not isinstance(error.__cause__, JavaScriptError):
        return []
    message = NAME.sub("", str(error))
    is_ours = any(Path(frame.filename).is_relative_to(PACKAGE) for frame in frames)
    is_refusal = is_ours and not FAULT.match(message)
    if not is_refusal and not FAILED_VALIDATION.match(message):
        return []
    return re.split(r"\n {2}(?! )", message)[1:] if LIST.match(message) else [message]


def _place_in_program(frames: traceback.StackSummary) -> str:
    """The innermost file and line that is the user's own."""
    for frame in reversed(frames):
        file = Path(frame.filename)
        if file.is_file() and not any(file.is_relative_to(folder) for folder in LIBRARIES):
            shown = file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
            return f"{shown}:{frame.lineno}"
    return "the program"
