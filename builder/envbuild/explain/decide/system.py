"""Diagnoses a missing display or an old glibc, whose remedy depends on the library that failed."""

import re
from collections.abc import Iterator
from dataclasses import replace

from envbuild import catalog
from envbuild.core.remedies import AddApt, AddPackage, Remedy, SetKey
from envbuild.core.versions import v
from envbuild.explain.diagnosis import Diagnosis, from_signature
from envbuild.explain.hit import Hit
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation

# The environment variable that makes each library render without a display. The first match is used.
_OFF_SCREEN = {
    r"mujoco|dm_control|robosuite|gladLoadGL|GLFWError|OpenGL platform library": ("MUJOCO_GL", "egl"),
    r"pyrender|Pyglet window": ("PYOPENGL_PLATFORM", "egl"),
    r"matplotlib": ("MPLBACKEND", "Agg"),
    r"\bqt\b|X server": ("QT_QPA_PLATFORM", "offscreen"),
    r"pygame|video device": ("SDL_VIDEODRIVER", "dummy"),
}


def no_display(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    diagnosis = from_signature(signature, hits, situation)
    text = " ".join(hit.before + hit.text + hit.rest for hit in hits)
    setting = next((pair for names, pair in _OFF_SCREEN.items() if re.search(names, text, re.I)), None)
    if setting is None:
        yield replace(diagnosis, remedies=(AddApt("xvfb xauth"),), fix="Then run it under `xvfb-run -a`.")
        return
    variable, value = setting
    fix = diagnosis.fix
    if "OpenCV" in text or "cv2" in text:
        fix += " opencv-python-headless has no Qt of its own."
    yield replace(
        diagnosis, remedies=(SetKey(value, key=f"env.{variable}"),), fix=fix, lead="Render off screen:"
    )


def old_glibc(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    diagnosis = from_signature(signature, hits, situation)
    needed = max(v(hit.values["version"].replace(",", ".")) for hit in hits)
    bases = (
        name for name, glibc in catalog.images().glibc.items() if "ubuntu" in name and v(glibc) >= needed
    )
    base = next(bases, "").replace("ubuntu", "ubuntu:")
    message = diagnosis.message
    fix = "Or rebuild that package here, or use an older release of it."
    remedies: tuple[Remedy, ...] = (SetKey(base, key="base_image"),) if base else ()
    lead = "Use a newer base image:"
    if ".singularity.d/libs" in hits[0].rest:
        message += " It is a library of the host that Apptainer's --nv binds into the container."
        fix = "Or remove the libGL lines from Apptainer's nvliblist.conf."
        if "cv2" in hits[0].packages[:1] or "cv2" in hits[0].code:
            remedies = (_headless_opencv(situation), *remedies)
            lead = "Use the OpenCV that needs no libGL:"
    yield replace(diagnosis, message=message, fix=fix, remedies=remedies, lead=lead)


def _headless_opencv(situation: Situation) -> Remedy:
    with_gui = "opencv-contrib-python" if "opencv-contrib-python" in situation.locked else "opencv-python"
    version = situation.locked.get(with_gui)
    headless = f"{with_gui}-headless" + (f"=={version}" if version else "")
    shell = f"pip uninstall {with_gui} && pip install {headless}"
    return AddPackage(headless, excluding=with_gui, shell=shell)
