"""Which files hold credentials, and which tool calls show the content of one.

A call is judged by its words alone, since the file may be in a container or on another machine.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePath

from .results import is_list, is_object

_CREDENTIAL_NAME = re.compile(
    r"\.env(?:rc|[._-](?!.*(?:example|sample|template|dist)$).*)?|\.dev\.vars"
    r"|.*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate)"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)(?:_\w+)?|[._]netrc|\.(?:npmrc|pypirc|pgpass|htpasswd|my\.cnf)"
    r"|\.git-credentials|kubeconfig|\.claude\.json|claude_desktop_config\.json"
    r"|(?:auth|token|oauth_creds|client_secret.*|service[_-]?account.*)\.json"
    r"|\.?(?:.*[._-])?(?:credentials|secrets?)(?:\.(?:json|ya?ml|toml|ini|txt|xml))?"
)
_BACKUP_ENDING = re.compile(r"(?:~|\.(?:bak|(?:ctxfs-)?backup|old|orig|save))$")
_CREDENTIAL_FOLDERS = frozenset({".ssh", ".aws", ".azure", ".gnupg", ".kube", ".docker", "gcloud"})

# The arguments that say what a tool is to read, unlike `pattern`, `query` or `env_file`.
_FILE_ARGUMENT = re.compile(
    r"(?:absolute|relative|remote|local|source|target|input|dir)?"
    r"(?:path|file(?:path|name)?|source|ur[il]|glob|include(?:pattern)?)s?"
)
_COMMAND_ARGUMENT = re.compile(r"(?:command|cmd|script|code)(?:s|line)?")

# These print the files that follow them. `diff`, `show`, `log` and `blame` stand for git's too.
_PRINTER = re.compile(
    r"[bz]?cat|bat|tac|nl|head|tail|less|more|sort|uniq|cut|tr|paste|column|fold|strings|xxd|od"
    r"|hexdump|base64|openssl|json\.tool|diff|show|log|blame|type|gc|get-content"
)
# So do these, but their first operand is a pattern or a program.
_FILTER = re.compile(r"[efz]?grep|rg|ag|ack|sed|[gm]?awk|[jy]q|findstr|select-string")
_PATTERN_OPTIONS = ("-e", "--regexp", "--expression", "-Pattern")
_FILE_OPTIONS = ("-g", "--glob", "--iglob", "--include", "-Path")
# Options with a value that is neither the pattern nor a file to print.
_OTHER_OPTIONS = re.compile(r"-[ABCmtT]|--(?:type|context|max-count|exclude(?:-dir)?)")
_JQ_VARIABLES = ("--arg", "--argjson")

_SHELL_WORD = re.compile(r"""\d?>+&?|(?:[^\s'"|;&()<>`]|'[^']*'|"[^"]*")++|[|;&()`\n]""")
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")
_SEPARATORS = frozenset("|;&()`\n")
_TO_FILE = (">", ">>")
# As in `export $(cat .env)`, where what is printed goes into variables.
_LOADED = re.compile(r"""(?:\b(?:export|env|eval|source) +|=)"?[$<]\([^()]*\)"?""")
_OPENED_IN_CODE = re.compile(r"""\b(?:open|read\w{0,12}|Path)\(\\?['"]([^'"\\()]+)""")


def is_credential(path: str | PurePath) -> bool:
    *folders, name = str(path).replace("\\", "/").lower().split("/")
    in_git_settings = folders[-1:] == [".git"] and name == "config"
    is_named = _CREDENTIAL_NAME.fullmatch(_BACKUP_ENDING.sub("", name))
    return bool(is_named or _CREDENTIAL_FOLDERS & {*folders} or in_git_settings)


def shows_credentials(arguments: object) -> bool:
    """Whether a call prints a credential file, as `cat .env` does and `source .env` does not."""
    files = (file.rstrip("*") for file in _shown(arguments, "command"))
    local = (file for file in files if not file.startswith(("http://", "https://", "!")))
    # After a colon is the path in `git show HEAD:.env`. With a slash, a folder counts too.
    return any(is_credential(f.rpartition(":")[2]) or is_credential(f"{f}/") for f in local)


def _shown(value: object, name: str) -> Iterator[str]:
    """The files that the argument `name` has a tool show."""
    is_command = _COMMAND_ARGUMENT.fullmatch(name)
    if is_object(value):
        for key, inner in value.items():
            yield from _shown(inner, re.sub(r"[_-]", "", key.lower()))
    elif is_list(value) and is_command and all(isinstance(word, str) for word in value):
        yield from _printed(value)
    elif is_list(value):
        for inner in value:
            yield from _shown(inner, name)
    elif isinstance(value, str) and is_command:
        yield from _printed_by_line(value)
    elif isinstance(value, str) and _FILE_ARGUMENT.fullmatch(name):
        yield value


def _printed_by_line(line: str) -> Iterator[str]:
    yield from _OPENED_IN_CODE.findall(line)
    words: list[str] = _SHELL_WORD.findall(_LOADED.sub(" ", line))
    for is_separator, command in groupby(words, _SEPARATORS.__contains__):
        if not is_separator:
            yield from _printed([_QUOTED.sub(r"\1\2", word) for word in command])


def _printed(command: list[str]) -> Iterator[str]:
    """The program may follow others, such as `sudo` or `docker exec`, or be quoted for a shell."""
    if any(word in _TO_FILE for word in command):
        return
    for position, word in enumerate(command, 1):
        program = word.lower().rpartition("/")[2].removesuffix(".exe")
        if len(word.split()) > 1:
            yield from _printed_by_line(word)
        elif _PRINTER.fullmatch(program):
            yield from (operand for operand in command[position:] if not operand.startswith("-"))
            return
        elif _FILTER.fullmatch(program):
            yield from _filtered(command[position:])
            return


def _filtered(arguments: list[str]) -> list[str]:
    operands: list[str] = []
    chosen: list[str] = []
    has_pattern = False
    words = iter(arguments)
    for word in words:
        option, _, value = word.partition("=")
        if not word.startswith("-"):
            operands.append(word)
        elif option in _PATTERN_OPTIONS:
            has_pattern = bool(value or next(words, ""))
        elif option in _FILE_OPTIONS:
            chosen.append(value or next(words, ""))
        elif _OTHER_OPTIONS.fullmatch(word):
            next(words, "")
        elif word in _JQ_VARIABLES:
            next(words, "")  # its name
            next(words, "")
    return chosen + operands[0 if has_pattern else 1 :]
