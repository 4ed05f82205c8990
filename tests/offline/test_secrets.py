"""Secrets stay out of profiles, locks and images, and harmless look-alikes get in."""

import base64
import hashlib
import json
import traceback

import pytest

from envbuild.core.errors import InputError
from envbuild.machine.urls import redacted
from envbuild.profile.load import load_profile
from envbuild.source.secrets import SecretInSourceError
from envbuild.source.snapshot import snapshot

# These are made at run time, so that no scanner takes this file for a leak.
RANDOM = base64.b64encode(hashlib.sha512(b"test").digest(), b"Qz").decode()
HEX = hashlib.sha1(b"test").hexdigest()
HF = "hf_" + RANDOM[:34]
SHORT = "hunter" + "2"


@pytest.fixture
def source(write):
    return write("code/train.py", "import torch").parent


@pytest.mark.parametrize(
    "name",
    [
        "application_default_credentials.json",
        "home/.config/gcloud/access_tokens.db",
        "home/.docker/config.json",
        ".cache/huggingface/token",
        ".s3cfg",
        ".boto",
        ".pgpass",
        ".comet.config",
        "conf/rclone.conf",
        "hf_token.txt",
        ".wandb_api_key",
        "clearml.conf",
    ],
)
def test_a_file_of_logins_is_left_out(source, write, name):
    write(f"code/{name}", SHORT)
    taken = snapshot(source, ["*.json", "*.txt"], [])
    assert name not in taken.entries
    assert [finding.cause for finding in taken.findings] == ["secret-left-out"]
    assert name in snapshot(source, [f"/{name}"], []).entries


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes", f"{HF}\n".encode()),
        ("notes", f"{HF}\r\n".encode("utf-16")),
        ("token.txt", HEX.encode()),
        ("adc.json", json.dumps({"refresh_token": RANDOM, "type": "authorized_user"}).encode()),
    ],
    ids=["token", "utf-16", "hex", "gcloud"],
)
def test_a_file_that_is_nothing_but_a_secret_is_left_out(source, write, name, content):
    write(f"code/{name}", content)
    assert list(snapshot(source, [], []).entries) == ["train.py"]


EMBEDDED = {
    "hub.py": f"login('{HF}')",
    "log.py": f"wandb.login(key='{HEX}')",
    "env.py": f"os.environ['WANDB_API_KEY'] = '{HEX}'",
    "comet.py": f'Experiment(api_key="{RANDOM[:25]}")',
    "run.sh": f"wandb login {HEX}",
    "job.sbatch": f"export AWS_SECRET_ACCESS_KEY={RANDOM[:20]}/{RANDOM[21:40]}",
    "id.cfg": f"id = {'AK' + 'IA' + RANDOM[:16].upper()}",
    "config.yaml": f"  api_key: {HEX}",
    "a.ipynb": json.dumps([f'os.environ["WANDB_API_KEY"] = "{HEX}"\n']),
    "clone.sh": f"git clone https://{'ghp' + '_' + RANDOM[:36]}@example.org/lab.git",
    "requirements.txt": f"--index-url https://me:{RANDOM[:24]}@example.org/simple",
    "key.py": f"KEY = '-----BEGIN RSA PRIVATE {'KEY'}-----\\n{RANDOM[:64]}'",
}


@pytest.mark.parametrize("name", EMBEDDED)
def test_a_token_in_code_or_configuration_is_refused_unseen(source, write, name):
    write(f"code/{name}", f"# first\n{EMBEDDED[name]}\n")
    with pytest.raises(SecretInSourceError) as refusal:
        snapshot(source, ["*.py"], [])
    error = refusal.value
    assert ([(token.name, token.line) for token in error.tokens], error.exit_status) == ([(name, 2)], 2)
    assert not any(secret[:8] in error.message + error.fix for secret in (RANDOM, HEX))
    assert name in snapshot(source, [name], []).entries
    assert name not in snapshot(source, [], [name]).entries


def test_look_alikes_are_copied(source, write):
    files = {
        "tokens.txt": "a\nb",
        "hf_token.py": "token = os.environ['HF_TOKEN']\napi_key = get_key_from_environment_v2",
        "README.md": f"export HF_TOKEN=hf_{'x' * 34}\nOPENAI_API_KEY=your_api_key_goes_here_123",
        "scene.json": json.dumps({"token": HEX[:32], "sample_token": HEX[:32], "key": HEX}),
        "model.yaml": f"revision: {HEX}\neos_token: endoftext\npassword: ${{DB_PASSWORD}}",
        "plot.ipynb": json.dumps({"image/png": f"{RANDOM[:80]}/{'AI' + 'za'}{RANDOM[:35]}+{RANDOM}"}),
        "REVISION": HEX,
        "download.py": f"URL = 'https://example.org/o/data.zip?alt=media&token={HEX}'",
    }
    for name, text in files.items():
        write(f"code/{name}", text)
    assert snapshot(source, [], []).entries.keys() == {"train.py", *files}


IN_PROFILES = {
    "env": f"env: {{WANDB_API_KEY: {HEX}}}",
    "env, short": f"env: {{PGPASSWORD: {SHORT}}}",
    "env, any service": f"env: {{LAB_TOKEN: {SHORT}}}",
    "env, any name": f"env: {{MINE: {HF}}}",
    "env, login": f"env: {{MLFLOW_TRACKING_URI: 'https://me:{SHORT}@example.org'}}",
    "extension": f"extensions: [{{package: lab, env: {{GITHUB_TOKEN: {SHORT}}}}}]",
    "query": f"packages: ['lab @ https://example.org/lab-1-py3-none-any.whl?token={SHORT}']",
    "malformed": f"packages: ['lab https://example.org/{RANDOM[:24]}/lab.whl']",
    "index path": f"indexes: [{{url: 'https://example.org/{RANDOM[:24]}/simple', packages: [lab]}}]",
    "announced": f"indexes: [{{find_links: 'https://example.org/t/ab-{HEX[:12]}/lab', packages: [lab]}}]",
    "git": f"source: {{git: 'https://example.org/lab.git?private_token={SHORT}'}}",
    "setup": f"setup: ['huggingface-cli login --token {SHORT}']",
    "setup, login": f"setup: ['pip install -i https://me:{SHORT}@example.org/simple lab']",
    "setup, header": f"setup: ['curl -H \"Authorization: Bearer {SHORT}\" https://example.org']",
    "command": f"command: WANDB_API_KEY={SHORT} python train.py",
    "command, words": f"command: [python, train.py, --fp16, --hf-token, {SHORT}]",
    "patch": f"patches: [{{file: a.py, replace: TOKEN, with: {HF}}}]",
}


@pytest.mark.parametrize("case", IN_PROFILES)
def test_a_secret_in_a_profile_is_refused_unseen(write, case):
    path = write("p.yaml", f"framework: torch\n{IN_PROFILES[case]}\n")
    with pytest.raises(InputError) as refusal:
        load_profile(str(path))
    error = refusal.value
    assert error.problem.startswith(f"{path}:2: ")
    assert "~/.netrc" in error.fix
    printed = "".join(traceback.format_exception(error)) + error.fix
    assert not any(secret[:7] in printed for secret in (RANDOM, HEX, SHORT))


def test_a_token_in_a_requirements_file_is_refused(write):
    lines = write("r.txt", f"six\nlab @ https://example.org/lab.tar.gz?sig={SHORT}")
    with pytest.raises(InputError) as refusal:
        load_profile(str(write("p.yaml", "framework: torch\nrequirements: [r.txt]")))
    assert refusal.value.problem.startswith(f"{lines}:2: ")


def test_harmless_values_pass(write):
    env = {
        "TOKENIZERS_PARALLELISM": "false",
        "MAX_TOKENS": "4096",
        "EOS_TOKEN": "endoftext",
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
        "HF_TOKEN_PATH": "/run/token",
        "HF_TOKEN": "",
        "OPENAI_API_KEY": "EMPTY",
        "SORT_KEY": "loss",
        "MODEL_REVISION": HEX,
        "GOOGLE_APPLICATION_CREDENTIALS": "/secrets/account.json",
    }
    keys = {
        "framework": "torch",
        "env": env,
        "packages": [f"lab @ git+ssh://git@example.org/Lab2024/StableDiffusion3Medium/x@{HEX}"],
        "indexes": [{"url": f"https://example.org/{HEX}/cu121", "packages": ["nightly"]}],
        "setup": [
            f"gdown https://example.org/file/d/{RANDOM[:33]}/view",
            "curl 'https://example.org?key=$KEY'",
        ],
        "command": "HF_TOKEN=$MINE python train.py --max_tokens 4096 --use_auth_token --pad_token pad",
        "patches": [{"file": "a.py", "replace": "token=None", "with": "token=tokens[0]"}],
    }
    assert load_profile(str(write("p.yaml", json.dumps(keys)))).profile.env == env


def test_messages_hide_tokens_outside_a_login():
    assert redacted(f"{HF} https://example.org/t/{HEX}/lab") == "*** https://example.org/t/***/lab"
