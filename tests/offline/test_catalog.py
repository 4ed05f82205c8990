import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from envbuild import catalog
from envbuild.core.versions import v
from envbuild.plan.frameworks import FRAMEWORKS


@pytest.mark.parametrize("framework", FRAMEWORKS.values(), ids=FRAMEWORKS)
def test_a_frameworks_table_is_consistent(framework):
    table = framework.table
    for rows in (table.releases, table.frontends):
        versions = [v(row.version) for row in rows]
        assert versions == sorted(set(versions))
    for release in table.releases:
        names = [build.name for build in framework.builds(release)]
        assert names, release
        assert len(names) == len(set(names)), release
        assert release.python[1] in catalog.cuda().pythons
    for row in table.frontends:
        assert row.binary in framework.binaries
        assert v(row.oldest_binary) <= v(row.binary) <= v(row.version)
    for build in table.builds:
        assert {build.first, build.last} <= set(framework.binaries), build
        assert all(catalog.toolkit(cuda) for cuda in (build.cuda, *(build.accepts or ()))), build
        lowest, highest = catalog.toolkit(build.accepts[1] if build.accepts else build.cuda).sm
        assert lowest <= min(build.sm) <= max(build.sm) <= highest, build
    for bound in table.bounds:
        assert Requirement(bound.needs).specifier
        assert any(row.version in SpecifierSet(bound.releases) for row in framework.releases())


def test_each_toolkits_driver_knows_it():
    for toolkit in catalog.cuda().toolkits:
        assert catalog.driver_cuda(toolkit.driver) == toolkit.version
        assert v(catalog.driver_cuda(toolkit.oldest_driver)).major == v(toolkit.version).major


def test_each_gpu_has_an_architecture_and_each_table_a_source():
    assert all(catalog.architecture(group.capability) for group in catalog.gpus().models)
    tables = [catalog.gpus(), catalog.cuda(), catalog.images(), *map(catalog.framework, FRAMEWORKS)]
    for table in tables:
        listed = {name for name in table.model_fields_set if name != "sources"}
        assert listed == set(table.sources)


@pytest.mark.parametrize(
    ("base", "glibc"),
    [
        ("nvidia/cuda:11.4.3-base-ubuntu20.04", "2.31"),
        ("ubuntu:24.04", "2.39"),
        ("debian:12-slim", "2.36"),
        ("x", "2.28"),
    ],
)
def test_glibc_is_read_from_the_bases_name(base, glibc):
    assert catalog.glibc(base) == glibc
