"""Whether a tool failed, for formats that have no field to say so."""

import re

# Harnesses put the status on a line of its own, or in a field, before or after the output.
_STATUS = re.compile(
    r"""(?:^\[?(?:(?:the )?(?:process|command) \w+ with (?:exit )?(?:code|status)"""
    r"""|exit (?:code|status):?) |^<returncode>|"(?:exit_code|returncode)": ?)(-?\d{1,9})""",
    re.IGNORECASE | re.MULTILINE,
)
_ERROR = re.compile(r"\s*(?:OBSERVATION:\s*)?(?:Error|ERROR):")
_EDGE = 200


def failed(output: str) -> bool:
    status = _STATUS.search(output[:_EDGE]) or _STATUS.search(output[-_EDGE:])
    return int(status[1]) != 0 if status else bool(_ERROR.match(output))
