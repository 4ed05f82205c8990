"""Drafts a profile for a made-up repository, and checks what holds for every draft."""

import datetime

from envbuild.adopt.options import InitOptions
from envbuild.commands.init import initialize
from envbuild.environment.project import Project
from envbuild.host import Host
from envbuild.plan.advice import check_stack
from envbuild.profile.load import load_profile

MAIN = "\nif __name__ == '__main__': pass\n"


class Adopted:
    def __init__(self, draft, path):
        self.draft = draft
        self.findings = draft.findings
        self.text = draft.text
        self.loaded = load_profile(str(path))
        self.profile = self.loaded.profile

    def messages(self, cause):
        return "\n".join(finding.message for finding in self.findings if finding.cause == cause)

    def severities(self, cause):
        return [finding.severity for finding in self.findings if finding.cause == cause]


def adopt(folder, files, gpu=None, driver=None, day="2022-06-01", **options):
    for name, text in files.items():
        path = folder / "repo" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
    host = Host.named([gpu] if gpu else [], driver)
    wanted = InitOptions(host, as_of=day and datetime.date.fromisoformat(day), **options)
    draft = initialize(str(folder / "repo"), wanted, folder / "p.yaml", overwrite=True)
    adopted = Adopted(draft, folder / "p.yaml")
    if not adopted.profile.extensions:
        # Extensions may change the base image, which is the planner's business.
        assert Project(adopted.loaded).plan.stack() == draft.plan.stack()
    assert not [finding for finding in check_stack(draft.plan.stack(), host) if finding.severity == "error"]
    return adopted
