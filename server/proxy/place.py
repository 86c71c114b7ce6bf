"""Where results are stored: in the workspace that `ctxfs serve` would choose in the same host."""

from __future__ import annotations

import os
import threading
from typing import TYPE_CHECKING, Any

from ..results import is_list, is_object
from . import wording
from .lines import encode

if TYPE_CHECKING:
    from collections.abc import Callable

    from ...storage.workspace import Workspace
    from ..results import Json

_CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"


class Place:
    """Outside any project the host's roots decide. Only then does the proxy ask anything itself."""

    def __init__(
        self,
        workspace: str | None,
        project: str | None,
        home: str | None,
        to_host: Callable[[bytes], None],
    ) -> None:
        self.workspace, self.home = workspace, home
        self._project, self._to_host = project, to_host
        self._has_roots = self._may_ask = self._is_settled = False
        self._question = f"ctxfs-roots-{os.getpid()}"
        self._answer: Any = None
        self._answered = threading.Event()
        self._asking = threading.Lock()

    def learn(self, method: str, params: Json) -> None:
        """The older revision declares capabilities once; the stateless one in each request."""
        if method == "initialize":
            self._has_roots = self._may_ask = _offers_roots(params.get("capabilities"))
        elif is_object(meta := params.get("_meta")) and _CAPABILITIES in meta:
            self._has_roots, self._may_ask = _offers_roots(meta[_CAPABILITIES]), False

    def takes(self, response: Json) -> bool:
        """Whether this answers the proxy's own question, which the server must not see."""
        if response.get("id") != self._question:
            return False
        self._answer = response.get("result")
        self._answered.set()
        return True

    def resolved(self, *, shared: bool) -> Workspace:
        from ...storage import workspace

        return workspace.resolve(self.workspace, self.project(shared=shared), self.home)

    def project(self, *, shared: bool) -> str | None:
        """`shared`: a ctxfs server must find the text, so a guess would strand its stand-in."""
        from ...storage import workspace
        from ...storage.errors import CtxfsError

        with self._asking:
            if self._is_settled or self.workspace or not self._has_roots:
                return self._project
            if workspace.resolve(None, self._project, self.home).name == workspace.default_name():
                if self._may_ask:
                    self._project = self._first_root()
                elif shared:
                    raise CtxfsError(wording.UNKNOWN_PROJECT)
            self._is_settled = True
            return self._project

    def _first_root(self) -> str | None:
        from ...storage import workspace
        from .. import access

        self._to_host(encode({"jsonrpc": "2.0", "id": self._question, "method": "roots/list"}))
        self._answered.wait(access.ROOTS_SECONDS)
        listed = self._answer.get("roots") if is_object(self._answer) else None
        uris = [str(root.get("uri")) for root in listed] if is_list(listed) else []
        found = workspace.resolve(None, self._project, self.home, access.root_folders(uris)).project
        return str(found) if found else self._project


def _offers_roots(capabilities: object) -> bool:
    return is_object(capabilities) and capabilities.get("roots") is not None
