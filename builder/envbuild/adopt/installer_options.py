"""The options of pip, uv, conda and apt, as far as is needed to tell their values from packages."""

# uv's names for pip's options.
PIP_NAMES = {
    "--requirements": "--requirement",
    "--constraints": "--constraint",
    "--default-index": "--index-url",
    "--index": "--extra-index-url",
}
# These change which packages or versions are installed, and envbuild does not follow them.
NOT_FOLLOWED = (
    *("--exclude-newer", "--exclude-newer-package", "--excludes", "--extra", "--group", "--override"),
    *("--overrides", "--resolution", "--torch-backend", "--uploaded-prior-to"),
)
_OTHERS = """
    -b -c -C -f -i -n -o -p -P -r -t --abi --allow-insecure-host --build-constraint --build-constraints
    --cache-dir --cert --channel --client-cert --color --config-file --config-setting --config-settings
    --config-settings-package --constraint --default-timeout --directory --exists-action --extra-index-url
    --file --find-links --fork-strategy --global-option --implementation --index-strategy --index-url
    --install-option --keyring-provider --link-mode --log --name --no-binary --no-build-isolation-package
    --only-binary --platform --prefix --prerelease --progress-bar --project --proxy --python
    --python-platform --python-version --refresh-package --reinstall-package --report --requirement
    --resume-retries --retries --root --root-prefix --root-user-action --solver --src --target --timeout
    --trusted-host --upgrade-package --upgrade-strategy --use-deprecated --use-feature
"""
TAKES_A_VALUE = (*PIP_NAMES, *NOT_FOLLOWED, *_OTHERS.split())
# The variables and keys of `pip config` that give every later install an index, with the option of the same effect.
INDEX_SETTINGS = {
    "PIP_INDEX_URL": "--index-url",
    "PIP_EXTRA_INDEX_URL": "--extra-index-url",
    "PIP_FIND_LINKS": "--find-links",
    "UV_DEFAULT_INDEX": "--index-url",
    "UV_INDEX_URL": "--index-url",
    "UV_EXTRA_INDEX_URL": "--extra-index-url",
    "global.index-url": "--index-url",
    "global.extra-index-url": "--extra-index-url",
    "global.find-links": "--find-links",
}
