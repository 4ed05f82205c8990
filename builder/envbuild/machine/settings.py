"""Settings that belong to the machine and not to a profile: mirrors, certificates, proxy and network."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PositiveInt, ValidationError

from envbuild.core.errors import BadValueError, InputError
from envbuild.machine import yamlfile
from envbuild.machine.places import cache_folder, config_file
from envbuild.machine.urls import has_unclear_login, hide_tokens_of, without_login

JAX_INDEX = "https://storage.googleapis.com/jax-releases"
TORCH_INDEX = "https://download.pytorch.org/whl"

# The variables that other tools use. They apply if envbuild's own setting is not set.
USUAL_VARIABLES = {
    "index_url": ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL"),
    "ca_bundle": ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"),
    "scratch_dir": ("APPTAINER_TMPDIR", "SINGULARITY_TMPDIR", "SLURM_TMPDIR", "TMPDIR"),
}
_DOWNLOADS = ("index_url", "conda_mirror", "jax_index", "torch_index", "wheel_mirror")
_PROXY_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")


def _one_word(text: str) -> str:
    if len(text.split()) != 1 or not text.isprintable():
        raise BadValueError("the value contains a space or a control character", "Remove that character.")
    return text.strip().rstrip("/")


def _url(text: str) -> str:
    if not text.lower().startswith(("http://", "https://")):
        raise BadValueError("the value is not an http or https URL", "Start it with https://.")
    if has_unclear_login(text):
        fix = "In a password, write / as %2F, ? as %3F and # as %23. In a path, write @ as %40."
        raise BadValueError("it is unclear where the login in this URL ends", fix)
    if "?" in text:
        fix = "Put the token in ~/.netrc as the host's password, or before the host: https://NAME:TOKEN@HOST."
        raise BadValueError("the URL has a query string, which would be written to logs", fix)
    hide_tokens_of(text)
    return _one_word(text)


def _mirror(text: str) -> str:
    if "@" in text:
        fix = "Remove the login, and run `docker login`."
        raise BadValueError("the value contains a login, which would be stored in images", fix)
    return _one_word(text)


def _repository(text: str) -> str:
    if not re.fullmatch(r"[\w.-]+(:\d+)?(/[a-z0-9][a-z0-9._-]*)*", text := text.rstrip("/"), re.ASCII):
        fix = "Write it like registry.example.org/lab/envs: lower case, with no tag."
        raise BadValueError("the value is not a valid repository name", fix)
    # A bare host would be taken for a name on Docker Hub.
    return text if "/" in text else f"{text}/envbuild"


def _folder(path: Path) -> Path:
    if "$" in str(path):
        raise BadValueError("the path contains a variable, which is not expanded", "Write the full path.")
    if not str(path).isprintable():
        raise BadValueError("the path contains a control character", "Remove that character.")
    folder = path.expanduser().absolute()
    if os.path.isfile(folder):  # noqa: PTH113, since Path.is_file can raise PermissionError
        raise BadValueError("the path is a file", "Give the path of a folder.")
    return folder


Folder = Annotated[Path, AfterValidator(_folder)]
Repository = Annotated[str, AfterValidator(_repository)]
Url = Annotated[str, AfterValidator(_url)]
Word = Annotated[str, AfterValidator(_one_word)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    registry: Repository | None = Field(
        None, description="Repository for built images, such as registry.example.org/lab/envs."
    )
    engine: Literal["auto", "docker", "apptainer"] = Field(
        "auto",
        description="`docker`, `apptainer`, or `auto`: Docker if it answers, else Apptainer or Singularity.",
    )
    builder: Literal["auto", "sdk", "buildx"] = Field(
        "auto",
        description="`sdk`, `buildx`, or `auto`: buildx on the containerd image store and for private indexes.",
    )
    base_mirror: Annotated[str, AfterValidator(_mirror)] | None = Field(
        None, description="Registry, with any path, that mirrors Docker Hub."
    )
    index_url: Url | None = Field(None, description="Package index to use in place of PyPI.")
    conda_mirror: Url | None = Field(None, description="URL of a mirror of the conda-forge channel.")
    jax_index: Url = Field(JAX_INDEX, description="Mirror of JAX's own wheel index.")
    torch_index: Url = Field(TORCH_INDEX, description="Mirror of PyTorch's own wheel index.")
    wheel_mirror: Url | None = Field(
        None, description="Mirror of extensions' prebuilt wheels: https://HOST/PATH becomes MIRROR/HOST/PATH."
    )
    ca_bundle: Path | None = Field(None, description="PEM file of certificates to trust when downloading.")
    proxy: Url | None = Field(None, description="HTTP proxy for locking and building.")
    build_network: Word | None = Field(None, description="Docker network for build steps, such as host.")
    scratch_dir: Folder | None = Field(
        None, description="For Apptainer: where to build, on the node's own disk."
    )
    image_dir: Folder | None = Field(None, description="For Apptainer: where the .sif files are kept.")
    jobs: PositiveInt | None = Field(None, description="For Apptainer: how many processors a build may use.")

    @property
    def image_folder(self) -> Path:
        return self.image_dir or cache_folder() / "images"

    def image_file(self, tag: str) -> Path | None:
        """Return the path of Apptainer's .sif for a tag, or None if the tag is not one of envbuild's."""
        match = re.fullmatch(r"envbuild/([a-z0-9.-]+):([0-9a-f]{12})", tag)
        return self.image_folder / f"envbuild-{match[1]}-{match[2]}.sif" if match else None

    def image(self, reference: str) -> str:
        """Return a base image's reference on the mirror. One that names its own registry is left alone."""
        first, slash, _ = reference.partition("/")
        if not self.base_mirror or (slash and ("." in first or ":" in first or first == "localhost")):
            return reference
        return f"{self.base_mirror}/{'' if slash else 'library/'}{reference}"

    @property
    def download_urls(self) -> list[str]:
        return [url for name in _DOWNLOADS if (url := getattr(self, name))]

    @property
    def urls_with_login(self) -> list[str]:
        return [url for url in self.download_urls if without_login(url) != url]

    def mirrored(self, url: str) -> str:
        for original, mirror in ((JAX_INDEX, self.jax_index), (TORCH_INDEX, self.torch_index)):
            if url.startswith(f"{original}/"):
                return mirror + url.removeprefix(original)
        return url

    def prebuilt_url(self, url: str) -> str:
        return f"{self.wheel_mirror}/{url.partition('://')[2]}" if self.wheel_mirror else url

    def proxy_variables(self) -> dict[str, str]:
        """Return the proxy variables in upper and lower case, since tools disagree on which they read."""
        proxies = {name: os.environ.get(name) or os.environ.get(name.lower()) for name in _PROXY_VARIABLES}
        if self.proxy:
            proxies.update(HTTP_PROXY=self.proxy, HTTPS_PROXY=self.proxy)
        return {case: value for name, value in proxies.items() if value for case in (name, name.lower())}

    def network_variables(self) -> dict[str, str]:
        """Return the proxy and certificate variables for tools that download on this machine."""
        names = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "GIT_SSL_CAINFO") if self.ca_bundle else ()
        return self.proxy_variables() | dict.fromkeys(names, str(self.ca_bundle))


def load_settings(flags: Mapping[str, str | None]) -> Settings:
    """Take each setting from a flag, or else ENVBUILD_*, the config file, or other tools' variables."""
    chosen: dict[str, tuple[str, str]] = {}
    config = yamlfile.Document(config_file())
    if config.path.exists() or os.environ.get("ENVBUILD_CONFIG"):
        config = yamlfile.read(config.path)
        config.validate(Settings)
    for name in Settings.model_fields:
        variable = f"ENVBUILD_{name.upper()}"
        candidates = [
            (flags.get(name), f"--{name.replace('_', '-')}"),
            (os.environ.get(variable), variable),
            (config.data.get(name), config.place((name,))),
            *((os.environ.get(usual), usual) for usual in USUAL_VARIABLES.get(name, ())),
        ]
        for value, origin in candidates:
            if value:
                chosen.setdefault(name, (value, origin))
    if "ca_bundle" in chosen:
        value, origin = chosen["ca_bundle"]
        bundle = Path(value).expanduser().absolute()
        if not bundle.is_file():
            raise InputError(
                f"{origin}: there is no file {value}", "Give the path of a PEM file of certificates."
            )
        chosen["ca_bundle"] = str(bundle), origin
    try:
        return Settings.model_validate({name: value for name, (value, _) in chosen.items()})
    except ValidationError as invalid:
        error = invalid.errors()[0]
        problem, fix = yamlfile.describe(error, Settings)
        raise InputError(f"{chosen[str(error['loc'][0])][1]}: {problem}", fix) from invalid
