"""Recognizes PyPI and its public mirrors. The choice of mirror is a machine setting, and is not stored in a lock."""

import re
from urllib.parse import urlsplit

from envbuild.machine.urls import without_login

# The pattern also matches PyPI's former address.
_MIRRORS = re.compile(
    r"(?:.*\.)?(?:python\.org|tsinghua\.edu\.cn|douban(?:io)?\.com)"
    r"|(?:.*\.)?mirrors?\.(?:.*\.edu\.cn|(?:aliyun|(?:cloud\.)?tencent|huaweicloud|baidu|163)\.com)"
)


def is_pypi(url: str) -> bool:
    # Imported late, since it is slow to load and few repositories name an index.
    from pypi_simple import PYPI_SIMPLE_ENDPOINT

    host = without_login(url).partition("://")[2].partition("/")[0].lower()
    return host == urlsplit(PYPI_SIMPLE_ENDPOINT).hostname or bool(_MIRRORS.fullmatch(host))
