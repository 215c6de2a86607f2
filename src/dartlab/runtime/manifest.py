"""An agent CLI described as data: one TOML file each, bundled or the user's own."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from dartlab.base.errors import NotFoundError
from dartlab.base.home import home

MEBIBYTE = 1 << 20
Text = Annotated[str, msgspec.Meta(min_length=1)]
Args = tuple[Annotated[str, msgspec.Meta(pattern=r"^[^\x00]*\Z")], ...]
Grace = Annotated[float, msgspec.Meta(ge=0, le=30)]
FileName = Annotated[str, msgspec.Meta(pattern=r"^\w[\w.-]*\Z")]
VariableName = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z_]\w*\Z")]
# These describe one program and its commands, which a wrapper or a fork need not share.
_NEVER_INHERITED = frozenset(
    {
        "displayName",
        "officialUrl",
        "executableCandidates",
        "windowsLaunch",
        "versionArgs",
        "installArgs",
        "loginArgs",
        "authProbeArgs",
        "connectArgs",
        "disconnectArgs",
        "loginPlaces",
    }
)


class Manifest(msgspec.Struct, frozen=True, kw_only=True, rename="camel", forbid_unknown_fields=True):
    """docs/runtimes.md explains every key. A "place" is a setting of the CLI: see `places`."""

    runtime_id: Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9][\w.-]{0,63}\Z")]
    display_name: str = ""
    driver: Literal["acp", "claude", "codex"]
    official_url: str = ""

    executable_candidates: Annotated[tuple[Text, ...], msgspec.Meta(min_length=1)]
    windows_launch: Args = ()
    version_args: Args = ()
    launch_args: Args = ()
    lockdown_args: Args = ()  # apart from `launch_args`, so that a manifest which sets those keeps these
    new_session_args: Args = ()
    resume_args: Args = ()
    model_args: Args = ()
    env: dict[VariableName, str | dict[str, Any]] = {}
    env_remove: tuple[str, ...] = ()
    files: dict[FileName, str | dict[str, Any]] = {}
    session_config: dict[str, Any] = {}
    max_frame_bytes: Annotated[int, msgspec.Meta(ge=MEBIBYTE, le=256 * MEBIBYTE)] = MEBIBYTE
    eof_grace_seconds: Grace = 1.0
    term_grace_seconds: Grace = 1.0

    embedded_grounding: bool = True  # the tools are handed over in the protocol, not through `files`
    lists_tools_at_start: bool = False  # so a session without them can be refused before any prompt
    tool_prefix: str = ""
    harmless_builtins: tuple[str, ...] = ()
    refuse_other_tools: bool = False
    mention_signs: tuple[Literal["@", "$"], ...] = ("@",)  # what makes it paste a file into a prompt

    install_args: Args = ()  # a whole command; all other *_args follow the executable
    login_args: Args | None = None
    auth_probe_args: Args = ()
    connect_args: Args = ()
    disconnect_args: Args = ()

    api_key_variables: tuple[str, ...] = ()
    login_places: tuple[str, ...] = ()
    server_places: tuple[str, ...] = ()
    fallback_model_prefix: str = ""
    fallback_consent_places: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for field in msgspec.structs.fields(self):
            if field.name.endswith("_args") and re.search(
                r"\{(token|bridgeEnv)\}", str(getattr(self, field.name))
            ):
                raise ValueError(
                    f"`{field.encode_name}` would show the token to other users: use env or files"
                )

    @property
    def name(self) -> str:
        return self.display_name or self.runtime_id


class ManifestProblem(msgspec.Struct, frozen=True):
    file: str
    message: str  # names the key

    def __str__(self) -> str:
        return f"{self.file}: {self.message}"


class Catalog(msgspec.Struct, frozen=True):
    manifests: dict[str, Manifest]
    problems: list[ManifestProblem]

    def get(self, runtime_id: str) -> Manifest:
        for known, manifest in self.manifests.items():
            if known.casefold() == runtime_id.casefold():
                return manifest
        unread = "".join(f"\nNot loaded: {problem}" for problem in self.problems)
        raise NotFoundError(
            f"No runtime is called {runtime_id!r}. Known: {', '.join(self.manifests)}.{unread}"
        )


def load_manifests() -> Catalog:
    """A user's manifest takes the place of a bundled one with the same id."""
    packaged = Path(__file__).with_name("bundled_manifests")
    bundled = packaged if packaged.is_dir() else Path(__file__).parents[3] / "manifests"
    problems: list[ManifestProblem] = []
    ours = _read_folder(bundled, {}, problems)
    every = ours | _read_folder(home() / "manifests", ours, problems)
    return Catalog({manifest.runtime_id: manifest for manifest in every.values()}, problems)


def _read_folder(
    folder: Path, bundled: dict[str, Manifest], problems: list[ManifestProblem]
) -> dict[str, Manifest]:
    """By id, in lower case."""
    manifests: dict[str, Manifest] = {}
    files_by_id: dict[str, Path] = {}
    for path in sorted(folder.glob("*.[tT][oO][mM][lL]")):
        try:
            manifest = _read(path, bundled)
            if (first := files_by_id.setdefault(manifest.runtime_id.casefold(), path)) != path:
                raise ValueError(f"`runtimeId` {manifest.runtime_id!r} is already used by {first.name}")
        except (OSError, ValueError, msgspec.ValidationError) as error:
            problems.append(ManifestProblem(str(path), _explain(error)))
        else:
            manifests[manifest.runtime_id.casefold()] = manifest
    return manifests


def _read(path: Path, bundled: dict[str, Manifest]) -> Manifest:
    keys = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    if isinstance(driver := keys.get("driver"), str):
        keys["driver"] = driver.lower()
    manifest = msgspec.convert(keys, Manifest)
    for base in map(bundled.get, (manifest.runtime_id.casefold(), manifest.driver)):
        if base and base.driver == manifest.driver:
            return msgspec.convert(_inherit(keys, base), Manifest)
    return manifest


def _inherit(keys: dict[str, Any], base: Manifest) -> dict[str, Any]:
    """Pointing DartLab at another copy of a known CLI must not give the model that CLI's shell back."""
    inherited = {
        key: value | keys.get(key, {}) if isinstance(value, dict) else keys.get(key, value)
        for key, value in msgspec.to_builtins(base).items()
        if key not in _NEVER_INHERITED
    }
    return keys | inherited


def _explain(error: Exception) -> str:
    if isinstance(error, UnicodeDecodeError):
        return "the file is not UTF-8. Save it as UTF-8."
    message = str(error).replace("`$.", "`")
    if message.endswith("at `driver`"):
        return f"{message} (use acp, claude or codex)"
    if unknown := re.search(r"unknown field `(.*)`", message):
        import difflib

        keys = [field.encode_name for field in msgspec.structs.fields(Manifest)]
        hint = "".join(f" (did you mean `{key}`?)" for key in difflib.get_close_matches(unknown[1], keys, 1))
        return f"unknown key `{unknown[1]}`{hint}"
    return message
