"""Finds the places in a Python file that the rules apply to."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import cast

from ast_grep_py import Config, SgNode

from envbuild.port.calls import Call
from envbuild.port.codebase import Codebase
from envbuild.port.edits import Edit, Match, applied, items_of, removing_item, replacing, span_of
from envbuild.port.guards import is_guarded
from envbuild.port.imports import is_name, with_moved
from envbuild.port.module import Import, Module, is_field, is_within
from envbuild.port.schema import Rule, Step
from envbuild.port.template import Template, UnsafeRewriteError, Values, text_of


def matches_in_python(file: str, text: str, rules: list[Rule], codebase: Codebase) -> Iterator[Match]:
    module = codebase.parse(text)
    for rule in rules:
        for step in rule.steps:
            yield from _Search(file, module, codebase, rule, step).matches()


@dataclass(frozen=True)
class _Search:
    """The search for one step's places in one file."""

    file: str
    module: Module
    codebase: Codebase
    rule: Rule
    step: Step

    def matches(self) -> Iterator[Match]:
        step = self.step
        if step.match:
            yield from self._patterns()
        elif self._mentions([*step.renames, *step.uses, *step.calls]):
            yield from self._renames() if step.renames else self._uses() if step.uses else self._calls()

    def _mentions(self, names: list[str]) -> bool:
        """Return whether the file may use one of the names. Searching its text is much faster than its tree."""
        return any(name.rstrip(".*").rpartition(".")[2] in self.module.text for name in names)

    def _renames(self) -> Iterator[Match]:
        renames = self.step.renames
        moved = [
            (entry, old)
            for entry in self.module.imports
            if (old := _longest_prefix(entry.dotted, renames)) and self._accepts(entry.node, {})
        ]
        targets = {entry.dotted: renames[old] + entry.dotted.removeprefix(old) for entry, old in moved}
        for entry, prefix in moved:
            yield self._match(entry.statement, [with_moved(entry.statement, targets, self.module)], prefix)
        # The uses of a plain `import a.b` wait for the next pass, when they can rely on its new form.
        waiting = {old for entry, old in moved if entry.value != entry.dotted}
        for use in self.module.uses:
            old = _longest_prefix(use.dotted, renames)
            # A name that lies within the import is changed there.
            is_imported = old and (is_within(use.origin.value, old) or old in waiting)
            node = use.node_for(old) if old and not is_imported else None
            if old and node and not _is_assigned_to(node) and self._accepts(node, {}):
                template = Template(self.module, node, use.origin)
                with contextlib.suppress(UnsafeRewriteError):
                    new = template.spell(renames[old]) if is_name(renames[old]) else renames[old]
                    yield self._match(node, [replacing(node, new), *template.imports], old)

    def _uses(self) -> Iterator[Match]:
        uses = [use for use in self.module.uses if _longest_prefix(use.dotted, self.step.uses)]
        for use in uses:
            if self._accepts(use.nodes[-1], {}) and not is_guarded(use.origin.node, self.module):
                yield self._match(use.nodes[-1], [], use.dotted)
        for entry in self.module.imports:
            if _longest_prefix(entry.dotted, self.step.uses) and self._accepts(entry.node, {}):
                is_used = any(use.origin.variable == entry.variable for use in uses)
                yield self._match(entry.statement, [] if is_used else self._dropping(entry), entry.dotted)

    def _dropping(self, entry: Import) -> list[Edit]:
        """Remove the import of a name that is gone, once nothing uses it."""
        if not self.step.advice:
            return []
        if entry.value != entry.dotted:
            return [with_moved(entry.statement, {entry.dotted: entry.value}, self.module)]
        # The name may be used in a way that cannot be resolved, such as in `__all__`.
        names = self.module.root.find_all(
            any=[{"kind": "identifier"}, {"kind": "string_content"}], regex=f"^{entry.variable}$"
        )
        is_mentioned = any(
            name.ancestors()[0].kind() not in ("dotted_name", "aliased_import")
            and not is_field(name, "attribute")
            for name in names
        )
        is_needed = is_mentioned or self.codebase.may_take_from(self.file, entry.variable)
        return [] if is_needed else [with_moved(entry.statement, {entry.dotted: None}, self.module)]

    def _calls(self) -> Iterator[Match]:
        for use in self.module.uses:
            if is_field(use.nodes[-1], "function") and _is_one_of(use.dotted, self.step.calls):
                with contextlib.suppress(UnsafeRewriteError):
                    yield from self._call(Call(use.nodes[-1].ancestors()[0]), use.origin, use.dotted)

    def _call(self, call: Call, origin: Import, name: str) -> Iterator[Match]:
        step = self.step
        arguments = call.bind(step.signature) if step.signature else {}
        target = call.first_result(step.first_result) if step.first_result else (call.node, "")
        if (
            arguments is None
            or target is None
            or (step.has_keyword and step.has_keyword not in call.keywords)
        ):
            return
        if step.lacks_keyword and (step.lacks_keyword in call.keywords or call.has_unpacking):
            return
        values = self._checked(arguments)
        if values is None or not self._accepts(call.node, values):
            return
        template = Template(self.module, call.node, origin)
        edits = call.argument_edits(step, template.fill(step.add, values), self.module.text)
        if step.new:
            start = span_of(call.node)[0]
            shifted = (Edit(edit.start - start, edit.end - start, edit.text) for edit in edits)
            new = template.fill(step.new, {**values, "CALL": applied(call.node.text(), shifted)})
            edits = [replacing(target[0], target[1] + new)]
        if edits or step.advice:
            yield self._match(call.node, edits + template.imports, name)

    def _patterns(self) -> Iterator[Match]:
        step = self.step
        variables = set(re.findall(r"\$([A-Z]+)", str(step.match)))
        for node in self.module.root.find_all(cast(Config, {"rule": step.match})):
            captures = {name: capture for name in variables if (capture := self._captured(node, name))}
            values = self._checked({**captures, "NODE": node})
            if values is None or not self._accepts(node, values):
                continue
            template = Template(self.module, node)
            with contextlib.suppress(UnsafeRewriteError):
                edits = [replacing(node, template.fill(step.new, values))] if step.new else []
                edits = [removing_item(node, self.module.text)] if step.new == "" else edits
                yield self._match(node, edits + template.imports)

    def _captured(self, node: SgNode, variable: str) -> SgNode | str | None:
        if several := node.get_multiple_matches(variable):
            return self.module.text[span_of(several[0])[0] : span_of(several[-1])[1]]
        return node.get_match(variable)

    def _checked(self, values: Values) -> Values | None:
        """Return the values with those that `where` and `maps` derive, or None if one fails a condition."""
        step = self.step
        derived = dict(values)
        for variable, pattern in step.where.items():
            found = variable in values and re.fullmatch(pattern, text_of(values[variable]), re.DOTALL)
            if not found:
                return None
            derived |= found.groupdict("")
        for variable, table in step.maps.items():
            if text_of(values[variable]) not in table:
                return None
            derived[variable] = table[text_of(values[variable])]
        nodes = {variable: value for variable, value in values.items() if not isinstance(value, str)}
        refers = (_is_one_of(self.module.dotted(nodes[key]), names) for key, names in step.refers_to.items())
        is_made = (self._is_made_by(nodes[key], names) for key, names in step.made_by.items())
        return derived if all(refers) and all(is_made) else None

    def _is_made_by(self, node: SgNode, functions: tuple[str, ...]) -> bool:
        """Return whether an expression calls one of the functions, or the file assigns it only such calls."""
        if node.kind() == "call":
            return _is_one_of(self.module.dotted(items_of(node)[0]), functions)
        assignments = (items_of(assignment) for assignment in self.module.nodes("assignment"))
        values = [parts[-1] for parts in assignments if parts[0].text() == node.text()]
        # A value such as `frame.dropna()` is taken to be of the same kind as `frame`.
        sources = [
            value for value in values if not re.match(rf"None$|{re.escape(node.text())}[.[]", value.text())
        ]
        return bool(sources) and all(
            value.kind() == "call" and self._is_made_by(value, functions) for value in sources
        )

    def _accepts(self, node: SgNode, values: Values) -> bool:
        step = self.step

        def is_in_file(pattern: str) -> bool:
            filled = re.sub(r"\$([A-Z]+)", lambda name: re.escape(text_of(values[name[1]])), pattern)
            return re.search(filled, self.codebase.texts[self.file]) is not None

        return not (
            (step.unless and node.matches(**step.unless))
            or (step.file_has and not is_in_file(step.file_has))
            or (step.file_lacks and is_in_file(step.file_lacks))
            or (step.project_lacks and self.codebase.has(step.project_lacks))
            or (step.project_uses and not self.codebase.uses(step.project_uses))
            or is_guarded(node, self.module)
        )

    def _match(self, node: SgNode, edits: list[Edit], name: str = "") -> Match:
        return Match(self.rule, self.step, span_of(node), tuple(edits), name)


def _longest_prefix(name: str, prefixes: tuple[str, ...] | dict[str, str]) -> str | None:
    return max((prefix for prefix in prefixes if is_within(name, prefix)), key=len, default=None)


def _is_one_of(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _is_assigned_to(node: SgNode) -> bool:
    """Return whether this is the target in a line such as `np.float = float`, which brings a name back."""
    holder = node.ancestors()[0]
    is_target = holder.kind() == "assignment" and is_field(node, "left")
    return is_target or holder.kind() in ("pattern_list", "delete_statement")
