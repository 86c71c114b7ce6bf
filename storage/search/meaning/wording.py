"""Why search by meaning could not be turned on or off."""

from collections.abc import Sequence

from ...errors import CtxfsError, how_to_install
from ...text import one_line


class NoExtraError(CtxfsError):
    def __init__(self) -> None:
        super().__init__(f"Search by meaning needs an extra. {how_to_install('semantic')}")


class UnusableModelError(CtxfsError):
    def __init__(self) -> None:
        super().__init__(
            "The model cannot be loaded, so searches go by words alone. `ctxfs semantic on` "
            "replaces a damaged one; if that does not help, reinstall the extra."
        )


class DownloadError(CtxfsError):
    def __init__(self, repository: str, cause: Exception) -> None:
        super().__init__(
            f"Could not download {repository} from Hugging Face ({one_line(str(cause), 200)}). "
            "Try again, or copy it here and use `ctxfs semantic on --from FOLDER`."
        )


class WrongModelError(CtxfsError):
    def __init__(self, source: object, repository: str, names: Sequence[str]) -> None:
        super().__init__(
            f"{source} does not hold {' and '.join(names)} as published in {repository}. "
            "`ctxfs semantic on` downloads them."
        )


class UnwritableError(CtxfsError):
    def __init__(self, home: object, cause: object) -> None:
        super().__init__(f"Cannot write in {home}: {cause}. --home names another data folder.")
