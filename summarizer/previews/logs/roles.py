"""What a line does in the output of a build or test run. The patterns are re2's."""

import enum
import re

from .patterns import chooser


class Role(enum.Enum):
    STEP = enum.auto()  # a CI runner starts a command
    EXIT = enum.auto()  # a CI runner reports that a command failed
    NOISE = enum.auto()  # says nothing: rules, markers, a tool's standing advice
    ROUTINE = enum.auto()  # progress, or one test that passed
    FAILED = enum.auto()  # a verdict on a whole run
    PASSED = enum.auto()
    FRAME = enum.auto()  # of a stack trace, in the user's own code
    LIBRARY_FRAME = enum.auto()
    FALLOUT = enum.auto()  # a wrapper repeats that something inside it failed
    WARNING = enum.auto()
    NOTE = enum.auto()  # a compiler adds to an error or a warning
    LOGGED = enum.auto()  # an error that the program under test wrote to its own log
    REPORT = enum.auto()  # opens the account of why one test failed
    TEST = enum.auto()  # only names a test that failed
    ERROR = enum.auto()
    FINDING = enum.auto()  # a remark on a place in a file, as linters make
    TROUBLE = enum.auto()  # sounds bad, but healthy runs say such things too
    OTHER = enum.auto()


# What Jenkins, Docker, `gh run view` and the like put before each line of a command's output.
_STAMP = (
    r"(?:[^\t]*\t[^\t]*\t)?\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?Z?\]?:? "
    r"|#\d+ \d+\.\d+ "
)
STAMP = re.compile(f"^(?:{_STAMP})")
_OPEN = rf"(?:^|\r)(?:{_STAMP})?\s*"
_SOME = r"(?:^|[\s(])[1-9][\d,]* (?:(?:out )?of \d+ )?(?:tests? |specs? )?"
_FAULTS = r"(?:failed|failures?|failing|errors?|errored|offenses?)"


def _opens(*patterns: str) -> str:
    return f"{_OPEN}(?:{'|'.join(patterns)})"


# The first role that fits is the line's, so harmless readings come before alarming ones.
_PATTERNS: dict[Role, tuple[str, ...]] = {
    Role.STEP: (
        _opens(r"##\[group\]Run |##\[section\]Starting|travis_time:start|\[Pipeline\] sh"),
    ),
    Role.EXIT: (
        _opens(
            r"##\[error\].*(?:completed with exit|exited with) code '?-?[1-9]",
            r"ERROR: (?:Job failed|script returned exit code)|Exited with code .*[1-9]",
            r"No output has been received|The job exceeded the maximum",
        ),
        r"\" (?:failed and )?exited with [1-9]",
    ),
    Role.NOISE: (
        _opens(
            r"[^a-zA-Z\d\x80-\x{24ff}\x{2e80}-\x{ffff}]*$|\d+ \|$|E$|\.\.\. \d+ (?:more|common)",
            r"travis_(?:time|fold):|section_(?:start|end):|##\[endgroup|shell: /|env:$",
            r"\[(?:INFO|ERROR)\](?:[\s-]*$| (?:-> )?\[Help| To see the| Re-run| After correcting)",
            r"npm (?:ERR!|error)(?:\s*$| (?:errno|code ELIFE|argv|node |npm |Linux|Darwin|Exit st"
            r"|A complete log|This is|Failed at the|Make sure|If you|Please include|Tell the"
            r"|not with npm|You can|Or if|There is likely|    |.*\.log$))",
            r"_+ coverage: |\* Try:|> Run with --|note: Some details are omitted",
        ),
        r"(?i:for more (?:information|details)|for documentation|get more help)",
    ),
    Role.ROUTINE: (
        _opens(
            r"[✓✔√]|ok [\d-]|\[\+\] |\[ +(?:OK|RUN) +\]",
            r"(?:--- )?(?:PASS|SKIP)(?:ED|PED)?[:\s]+\S|XFAIL",
            r"=== (?:RUN|PAUSE|CONT)|# Subtest|\?\s.*no test files|(?:Get|Hit|Ign):\d+ ",
            r"(?:\[INFO\] )?(?:Download(?:ing|ed)|Compiling|Collecting|Unpacking|checking) ",
            r"\[ *\d+%\] (?:Buil|Link)|\S*(?:cc|[gc]\+\+|clang\+*) .*-[co] ",
        ),
        r"^[A-Z][a-z]+ing \S+ \(\d+/\d+\)$",
        r"\S (?:PASSED|SKIPPED|XFAIL|UP-TO-DATE|NO-SOURCE|FROM-CACHE)\b",
        r"\.\.\. ?(?:ok|OK|ignored|skipped|expected failure)\b",
    ),
    Role.FAILED: (
        _opens(
            r"FAIL(?:ED|URES!)?\s*$|FAILED \(|Finished: FAILURE|[#ℹ] fail +[1-9]",
            r"error: (?:aborting due|[Cc]ould not compile)",
        ),
        rf"{_SOME}{_FAULTS}(?:[,.;:)]|\s*$| in | \(| found| generated| out of)",
        r"\b(?:[Ff]ailures|[Ee]rrors|[Ff]ailed)(?:: +|=)[1-9]\d*(?:[,;.)]|\s*$| \w+=)",
        r"BUILD FAIL(?:ED|URE)|(?:Build|TEST) FAILED|[Rr]esult: FAIL|build exited with [1-9]",
    ),
    Role.PASSED: (
        _opens(
            r"OK(?: \(.*)?\s*$|PASS\s*$|ok\s+\S+\s+(?:[\d.]+s|\(cached)",
            r"Finished: SUCCESS|Finished .* in \d|[#ℹ] fail +0",
        ),
        rf"{_SOME}pass(?:ed|ing)\b|(?:^|\s)0 {_FAULTS}|(?:Failures|Failed): +0",
        r"BUILD SUCCE|(?:Build|Job) succeeded|[Rr]esult: (?:ok|PASS|SUCCESS)|All \w+ passed",
        r"build exited with 0",
    ),
    Role.FRAME: (
        _opens(
            r"at \S.*(?:[:(]\d+|\(\w+ (?:Method|Source)\)|<anonymous>|:line \d+)",
            r"File \".*\", line \d|(?:from |# )?\S+:\d+:in |#\d+ +(?:0x|/)|\S+\.go:\d+ \+0x",
            r"\d+: +(?:0x|<|\w+::|_*rust_)|\S+\.py:\d+:(?: in | ?\w*$)|\S+\.php:\d+$",
            r"(?:\S+ \(|node:)\S+:\d+:\d+\)?$",
        ),
    ),
    Role.FALLOUT: (
        _opens(
            r"g?make(?:\[\d+\])?: \*\*\* \[|\S+: recipe for target|ninja: build stopped",
            r"npm (?:ERR!|error) (?:Test failed|\S+@\S+ \S+: `|Lifecycle|command |path )",
            r"error: (?:test|test run|build) failed|FAILURE: Build|FAIL\s+\S+\s+[\d.]+s$",
            r"exit status \d+$|=+ (?:FAILURES|ERRORS) =|[Ff]ailures:$",
        ),
        r"(?i:failed|exited|finished).* exit (?:code|status):? \d+\.?$",
    ),
    Role.WARNING: (
        _opens(r"(?i:(?:npm |##)?\[?warn(?:ing)?\b)|W: |DEPRECAT"),
        r"[:)\d] +(?i:warning)(?::|  | [A-Z]+\d)|\bWARN(?:ING)?\b",
        r"\.py:\d+: \w+Warning: ",
    ),
    Role.NOTE: (r"\d:? (?:note|remark|info): ",),
    Role.LOGGED: (_opens(r"ERROR[ :]+[a-z][\w.]*:(?: |\w)"),),
    Role.REPORT: (
        _opens(
            r"(?:--- )?FAIL:|not ok\b|● |\[-\] |_+ \S.* _+$|---- .* stdout ----|\d+\) \S",
            r"(?:Failure|Error):\s*$|Failed [\w.]+ \[|ERROR: \S+ \(\S+\)$|(?:FAIL|ERROR) in \(",
            r"#\s+Failed test|\S+ > .* FAILED\s*$|FAILED: |\S+:\d+: Failure$",
        ),
        r"\S \[FAIL(?:ED)?\]|\*\*\* ?(?i:failed)|<<< (?:FAILURE|ERROR)",
    ),
    Role.TEST: (
        _opens(r"FAIL(?:ED)?\s+\S|[✕✖✗✘×] |\[ *FAIL(?:ED)? *\]|ERROR \S+::|rspec \./"),
        r"\s(?:FAIL|FAILED|ERROR)(?:\s*$| +\[ *\d+%| \S+::)",
    ),
    Role.ERROR: (
        _opens(
            r"(?i:(?:##)?\[?(?:error|fatal)(?:[\]:\[!]| +[^\s=]))|E: |E {3}|! [A-Z]",
            r"panic: |Traceback \(most|Caused by:|Exception in |\*\* \(|\* What went wrong",
            r"npm (?:ERR!|error) |g?make(?:\[\d+\])?: \*\*\* |Killed\s*$|\w+ Error\b",
        ),
        r"[:)\]\d-] +(?i:(?:fatal |syntax |parse )?error)(?::|  | [A-Z]+\d)|\bFATAL\b|\bERROR:",
        r"\w(?:Error|Exception|Failure)(?:: | \[)|(?:^|[\s.])\w+(?:Error|Exception):?\s*$",
        r"(?i:assert(?:ion|\S*\(\))? .{0,20}fail|failed assert)",
        r"panicked at|undefined reference|Segmentation fault|core dumped|[Oo]ut of memory",
        r"command not found|: not found|No such file or directory|Permission denied",
    ),
    Role.FINDING: (_opens(r"[\w./\\-]+\.[a-zA-Z]\w*(?::\d+)+: ?\S"),),
    Role.TROUBLE: (
        r"(?i:(?:^|[\s(\['\"])(?:errors?|fail(?:s|ed|ures?)?|fatal|cannot|can't|could ?n[o']t"
        r"|unable|not found|missing|invalid|illegal|denied|refused|timed out|aborted|crashed"
        r"|(?:un)?expected|undefined|unknown|unresolved|mismatch|conflict|broken|exception"
        r"|(?:does|did) ?n[o']t|violations?)(?:$|[\s:;,!)\]'\"]|\.(?:\s|$)))",
    ),
}
_LIBRARY = (
    r"node_modules|(?:site|dist)-packages|/lib/python\d|<frozen |/gems/|/vendor/|/rustc/|\.cargo/",
    r"/src/(?:runtime|testing)/|/pkg/mod/|node:|\(internal/|\(\w+\.js:\d|<anonymous>\)",
    r"at (?:javax?|jdk|sun|scala|kotlin|clojure|junit|System|Microsoft)\.",
    r"at org\.(?:junit|apache|gradle|springframework|testng|scalatest|eclipse)\.",
    r"\b(?:std|core|alloc)::|: +_*rust",
)
_ROLES = tuple(_PATTERNS)
_CHOICES = tuple("|".join(patterns) for patterns in _PATTERNS.values())


def role_of(line: str) -> Role:
    choice = chooser(_CHOICES)(line)
    role = Role.OTHER if choice is None else _ROLES[choice]
    if role is Role.FRAME and chooser(_LIBRARY)(line) is not None:
        return Role.LIBRARY_FRAME
    return role


def pattern_for(*roles: Role) -> str:
    """Occurs in every line that has one of the roles, and in some that have an earlier role."""
    return "|".join(pattern for role in roles for pattern in _PATTERNS[role])
