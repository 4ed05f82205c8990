"""Diagnoses a keyword that the catalog knows to have been renamed."""

from dataclasses import replace

from envbuild.apis import Span
from envbuild.catalog import distributions
from envbuild.explain.decide.bounds import MissingApi, diagnose_missing_api, frame_using_api, is_plausible
from envbuild.explain.decide.patches import keyword_patch
from envbuild.explain.diagnosis import Diagnosis
from envbuild.explain.hit import Hit
from envbuild.explain.situation import Situation


def renamed_keyword(
    owners: list[str], function: str, keyword: str, label: str, hit: Hit, situation: Situation
) -> Diagnosis | None:
    callees = owners if function == "__init__" else [function]
    for library, record in distributions.known().items():
        for rename in record.renamed_keywords:
            if rename.old == keyword and {*callees} & {*rename.callees} and is_plausible(library, situation):
                patch = keyword_patch(rename, frame_using_api(hit, library), hit, situation)
                missing = MissingApi(
                    label, library, [Span(None, rename.until)], hit, f"`{rename.new}=`", patch
                )
                if diagnosis := diagnose_missing_api(missing, situation):
                    return replace(diagnosis, message=f"{diagnosis.message} It is now called {rename.new}.")
    return None
