import pytest

from command import K80
from envbuild.core.errors import BadValueError, InputError
from envbuild.engine.credentials import netrc_for
from envbuild.machine.settings import load_settings
from envbuild.machine.urls import redacted
from envbuild.profile import values
from envbuild.render.mirrors import mirror_list

LOGINS = ["http://me:TOKEN@host/simple", "http://me@lab.org:TOKEN@host/simple", "http://TOKEN@host:81/simple"]
UNCLEAR = [
    "http://me:TO/KEN@host/simple",
    "http://me@lab.org:TO/KEN@host/simple",
    "http://me:TO#KEN@host/simple",
    "http://host/simple?token=TOKEN",
    "http://host/simple?a=1&X-Amz-Signature=TOKEN",
]


@pytest.mark.parametrize("url", LOGINS + UNCLEAR)
def test_no_secret_is_left_in_text(url):
    shown = redacted(f"cannot fetch `{url}` (401)")
    assert ("KEN" in shown, "host" in shown, shown.endswith("` (401)")) == (False, True, True)


@pytest.mark.parametrize("url", ["git+http://127.0.0.1:81/lab@main", "https://example.org/feed@Local/simple"])
def test_an_at_sign_in_a_path_is_no_login(url):
    assert redacted(url) == url


@pytest.mark.parametrize("url", LOGINS)
def test_a_login_goes_to_the_netrc_and_not_into_images(url):
    settings = load_settings({"index_url": url})
    assert mirror_list(settings, with_tokens=True).split()[1] in (
        "index=http://host/simple",
        "index=http://host:81/simple",
    )
    assert netrc_for([settings.index_url]).startswith("machine host login ")
    assert "TOKEN" in netrc_for([settings.index_url])


@pytest.mark.parametrize("url", [*UNCLEAR, "http://me:123/KEN@host/simple", "http://TO/KEN@host/simple"])
@pytest.mark.parametrize("setting", ["index_url", "conda_mirror", "torch_index"])
def test_a_secret_that_cannot_be_kept_apart_is_refused_unseen(url, setting):
    with pytest.raises(InputError) as refusal:
        load_settings({setting: url})
    assert "KEN" not in refusal.value.message + refusal.value.fix.replace("TOKEN@HOST", "")


@pytest.mark.parametrize("url", [*LOGINS, *UNCLEAR[:2]])
def test_a_profile_holds_no_login(url):
    with pytest.raises(BadValueError, match="holds credentials"):
        values.without_password(url)


def test_nor_does_an_error_print_one(envbuild, write):
    write("p.yaml", f"extends: {K80}\npackages: ['{LOGINS[1]} oops']")
    assert "TOKEN" not in envbuild("show", "p.yaml", "--debug", status=2).err


@pytest.mark.parametrize(
    "token", ["Zk8q2Lm9Xw4Rt7Yb1Nc5", "s3cr3t-t0ken", "SECRETTOKEN123", "0a1b2c3d4e5f60718293"]
)
def test_a_token_in_a_mirrors_path_is_starred_in_what_is_printed_and_in_what_scripts_see(token):
    settings = load_settings({"index_url": f"https://host/{token}/simple"})
    assert (
        redacted(f"cannot fetch https://host/{token}/simple/six/")
        == "cannot fetch https://host/***/simple/six/"
    )
    assert token not in mirror_list(settings)
    assert token in mirror_list(settings, with_tokens=True)


@pytest.mark.parametrize(
    "path",
    [
        "artifactory/api/pypi/python3remote/simple",
        "api/v4/projects/12345678/packages/pypi/simple",
        "pypi-py311-proxy",
    ],
)
def test_an_ordinary_path_is_no_token(path):
    assert f" index=https://host/{path} " in mirror_list(load_settings({"index_url": f"https://host/{path}"}))
