"""Reads the command-line arguments of a script, from its calls to argparse, click and absl."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from envbuild.probe.scan.guards import dotted


@dataclass(frozen=True)
class Argument:
    # An option's spellings, such as -c and --config, or a positional argument's name.
    names: tuple[str, ...]
    is_required: bool = True
    # An option that takes no value.
    is_switch: bool = False

    @property
    def is_positional(self) -> bool:
        return not self.names[0].startswith("-")

    def __str__(self) -> str:
        return self.names[0].upper() if self.is_positional else max(self.names, key=len)


def read_arguments(syntax: ast.Module) -> list[Argument]:
    # Subcommands are skipped, since what they require depends on which one is run.
    subcommands = {
        dotted(node.targets[0])
        for node in ast.walk(syntax)
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call)
        if getattr(node.value.func, "attr", "") == "add_parser"
    }
    calls = [node for node in ast.walk(syntax) if isinstance(node, ast.Call)]
    calls = [call for call in calls if dotted(call.func).rpartition(".")[0] not in subcommands]
    calls.sort(key=lambda call: call.lineno)
    return list(dict.fromkeys(argument for call in calls for argument in _declared_by(call)))


def _declared_by(call: ast.Call) -> Iterator[Argument]:
    function = dotted(call.func)
    name = function.rpartition(".")[2]
    texts = tuple(_strings(call.args))
    options = {keyword.arg: getattr(keyword.value, "value", ...) for keyword in call.keywords}
    if not texts:
        return
    if name in ("mark_flag_as_required", "mark_flags_as_required"):
        yield from (Argument((f"--{text}",)) for text in texts)
    elif name.startswith("DEFINE_"):
        default = getattr(call.args[1], "value", ...) if len(call.args) > 1 else options.get("default")
        lacks_config = name == "DEFINE_config_file" and default is None
        yield Argument((f"--{texts[0]}",), options.get("required") is True or lacks_config, "bool" in name)
    elif name == "add_argument" or function in ("click.option", "click.argument"):
        if texts[0].startswith("-"):
            is_switch = options.get("action") in ("store_true", "store_false") or "is_flag" in options
            names = tuple(text for text in texts if text.startswith("-"))
            yield Argument(names, options.get("required") is True, is_switch)
        else:
            # A default makes click's argument optional, but not argparse's.
            is_optional = options.get("required") is False or (name == "argument" and "default" in options)
            yield Argument(texts[:1], options.get("nargs", 1) in (1, "+") and not is_optional)


def _strings(nodes: list[ast.expr]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.List | ast.Tuple):
            yield from _strings(node.elts)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value:
            yield node.value
