"""Decides why code does not run on a GPU: the GPU is too old or too new, or the compiler is too new."""

import re
from collections.abc import Iterator
from dataclasses import replace

from envbuild.catalog.gpu_names import as_capability
from envbuild.core.causes import Cause
from envbuild.core.remedies import SetKey
from envbuild.core.versions import v
from envbuild.explain.decide.compiled import extension_in, rebuilds
from envbuild.explain.diagnosis import Diagnosis, from_signature
from envbuild.explain.hit import Hit
from envbuild.explain.signature import Signature
from envbuild.explain.situation import Situation
from envbuild.explain.stacks import first_cuda_for, last_cuda_for
from envbuild.plan.rules import coverage

_KERNEL_CAUSES = ("gpu-too-old", "gpu-too-new", "compiler-too-new")
# Current builds support no older GPU than Turing (sm_75), and every build since 2018 supports it.
_TURING = 75
# Every CUDA from 11.1 on knows these.
_COMMON_SMS = [75, 80, 86]


def no_code_for_gpu(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    vague = from_signature(signature, hits, situation)
    sms = [card.sm for card in situation.host.cards]
    built = _built_for(situation.clues.facts)
    lacking = [sm for sm in sms if built and coverage(sm, built, ()) == "none"]
    beyond = [sm for sm in lacking if not min(built) < sm < max(built)]
    obstacle = next((fault for fault in situation.obstacles if fault.cause in _KERNEL_CAUSES), None)
    is_covered = bool(sms) and (not lacking if built else bool(situation.stack) and not obstacle)
    if beyond:
        cause: Cause = "gpu-too-old" if beyond[0] < min(built) else "gpu-too-new"
        message = (
            f"This build has code for sm_{min(built)} to sm_{max(built)}, and the GPU is sm_{beyond[0]}."
        )
        yield replace(vague, cause=cause, message=message)
    elif is_covered and signature.level == "likely":
        message = f"PyTorch's warning is harmless: sm_{sms[0]} runs code for earlier GPUs of its generation."
        yield Diagnosis("harmless", "harmless", message, hit=hits[0])
    elif obstacle:
        yield replace(vague, cause=obstacle.cause, message=f"{vague.message} {obstacle.message}")
    elif any("no longer supports" in hit.line for hit in hits):
        yield replace(vague, cause="gpu-too-old", message="The GPU is too old for this build of PyTorch.")
    elif not sms and any("PTX" in hit.line for hit in hits):
        message = "The driver failed to compile the program's PTX, which it tries only on a GPU newer than the build."
        yield replace(vague, cause="gpu-too-new", message=message)
    else:
        yield _with_extension(_guess_from_gpu_age(vague, sms), hits[0], sms, situation)


def _built_for(facts: dict[str, str]) -> list[int]:
    listed = [int(sm) for sm in re.findall(r"sm_(\d+)", facts.get("targets", ""))]
    return listed or [int(re.sub(r"\D", "", facts[end])) for end in ("lowest", "highest") if end in facts]


def _guess_from_gpu_age(vague: Diagnosis, sms: list[int]) -> Diagnosis:
    """Guess whether the GPU is too old or too new from its generation alone, when the build is unknown."""
    if sms and (max(sms) < _TURING or min(sms) > _TURING):
        cause: Cause = "gpu-too-old" if max(sms) < _TURING else "gpu-too-new"
        age = "older" if cause == "gpu-too-old" else "newer"
        message = f"{vague.message} Most likely sm_{sms[0]} is {age} than what it was built for."
        return replace(vague, cause=cause, message=message)
    message = (
        f"{vague.message} Either the GPU is too old for the build (gpu-too-old), or too new (gpu-too-new), "
        "or the build's compiler is newer than the driver (compiler-too-new)."
    )
    fix = "To tell which, pass --gpu, --driver, --framework NAME==VERSION and --cuda."
    return replace(vague, message=message, fix=fix)


def _with_extension(diagnosis: Diagnosis, hit: Hit, sms: list[int], situation: Situation) -> Diagnosis:
    """Add the advice for an extension that was compiled for another machine's GPU."""
    capability = _dotted(sms[0]) if sms else "X.Y"
    advice = f"If the kernel belongs to an extension, rebuild it with TORCH_CUDA_ARCH_LIST={capability}."
    remedies = rebuilds(extension_in(hit), situation, compiled_only=True)
    if remedies and sms:
        return replace(diagnosis, lead="Rebuild it for this GPU:", remedies=remedies, fix=advice)
    return replace(diagnosis, fix=f"{diagnosis.fix} {advice}")


def unknown_architecture(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """Diagnose a compiler that does not support the requested GPU yet, or no longer does."""
    hit = hits[0]
    capability = as_capability(hit.values.get("capability") or f"sm_{hit.values.get('sm')}")
    if capability is None:
        return
    sm = int(capability.replace(".", ""))
    is_old = sm < _TURING
    cause: Cause = "gpu-too-old" if is_old else "gpu-too-new"
    cuda = last_cuda_for(sm) if is_old else first_cuda_for(sm)
    toolkit = f"CUDA {cuda} or {'earlier' if is_old else 'later'}" if cuda else "another CUDA"
    message = f"The compiler does not support sm_{sm}, which needs {toolkit}."
    if "triton" in (hit.before[-400:] + hit.after).lower():
        remedy = SetKey("/usr/local/cuda/bin/ptxas", key="env.TRITON_PTXAS_PATH")
        fix = f"That ptxas must come from {toolkit}. Triton bundles an older one."
        yield Diagnosis(cause, "root", message, fix, hit, (remedy,))
        return
    others = sorted({card.sm for card in situation.host.cards} - {sm})
    # PTX for the generation's first GPU, or else for the generation before, serves the later ones.
    earlier = next((base for base in (90, 80, _TURING) if base < sm), _TURING)
    targets = ";".join(map(_dotted, others)) or f"{_dotted(earlier)}+PTX"
    remedies = [SetKey(targets, key="env.TORCH_CUDA_ARCH_LIST")]
    if cuda:
        remedies.insert(1 if others or is_old else 0, SetKey(cuda, key="cuda.version"))
    fix = f"If the build script names sm_{sm} itself, remove that -gencode flag."
    yield Diagnosis(cause, "root", message, fix, hit, tuple(remedies))


def no_targets(diagnosis: Diagnosis, hit: Hit, situation: Situation) -> Diagnosis:
    sms = sorted({card.sm for card in situation.host.cards}) or _COMMON_SMS
    if hit.is_near("compute capabilities"):
        remedy = SetKey(";".join(map(str, sms)), key="env.TCNN_CUDA_ARCHITECTURES")
    else:
        remedy = SetKey(";".join(map(_dotted, sms)) + "+PTX", key="env.TORCH_CUDA_ARCH_LIST")
    fix = "" if situation.host.cards else "Pass --gpu to get the exact value for your GPU."
    return replace(diagnosis, remedies=(remedy,), fix=fix)


def _dotted(sm: int) -> str:
    return f"{sm // 10}.{sm % 10}"


def division_in_cublas(signature: Signature, hits: list[Hit], situation: Situation) -> Iterator[Diagnosis]:
    """Diagnose SIGFPE, unless the GPU or the version of cuBLAS is known not to have that fault."""
    cards = [card for card in situation.host.cards if card.kind]
    is_h20 = any(re.match(r"H20\b", card.name) for card in cards)
    cublas = situation.version_of("nvidia-cublas-cu12")
    cuda = situation.stack.cuda if situation.stack else situation.facts.cuda
    is_unaffected = (
        cublas >= v("12.3") if cublas else bool(cuda) and not re.match(r"12\.[012]\b|12$", cuda or "")
    )
    if not is_unaffected and (is_h20 or not cards):
        yield replace(from_signature(signature, hits, situation), level="root" if is_h20 else "possible")
