"""The most steps that checking one value can take, for each depth at which the value may lie in an event.

A step is one subschema applied to one value. The validator cannot be interrupted, so the cost is computed first.
"""

from graphlib import CycleError, TopologicalSorter
from itertools import accumulate

from app.domain.event_types.schema_graph import SchemaGraph, Subschema
from app.errors import BadValue
from app.foundation.jsontext import MAX_DEPTH
from app.foundation.phrases import Phrase

MAX_STEPS_FOR_ONE_VALUE = 100_000

Steps = dict[Subschema, int]


def _targets(node: Subschema) -> list[Subschema]:
    return [target for targets in node.references for target in targets]


def _innermost_first(graph: SchemaGraph) -> list[Subschema]:
    """Order the subschemas so that each comes after the subschemas that it applies to the same value."""
    needs = {node: node.same_value + _targets(node) for node in graph.subschemas}
    try:
        return list(TopologicalSorter(needs).static_order())
    except CycleError:
        raise BadValue(Phrase("schema_loops")) from None


def _recursive_references(graph: SchemaGraph) -> dict[Subschema, Subschema]:
    """Map each recursive reference to its target: a subschema that every path to the reference passes through.

    For such a reference, the validator caches its answer about each array and object.
    """
    always_passed = {graph.root: {graph.root}}
    changed = [graph.root]
    while changed:
        source = changed.pop()
        for target in {target for node in graph.referrers[source] for target in _targets(node)}:
            passed = always_passed[source] | {target}
            passed &= always_passed.get(target, passed)
            if passed != always_passed.get(target):
                always_passed[target] = passed
                changed.append(target)
    recursive = {}
    for source, passed in always_passed.items():
        for node in graph.referrers[source]:
            targets = _targets(node)
            if len(targets) == 1 and targets[0] in passed:
                recursive[node] = targets[0]
    return recursive


def _one_level_down(order: list[Subschema], above: Steps | None, cached: dict[Subschema, Subschema]) -> Steps:
    """Return each subschema's steps for a value one level deeper than in `above`, or without it for its own value."""
    steps: Steps = {}
    second_pass: Steps = {}  # `unevaluated…` goes through its neighbours again, to learn what they covered.
    for node in order:
        if above is None:
            direct = again = node.own_steps
        else:
            again = sum(above[child] for child in node.any_member)
            direct = again + max((above[child] for child in node.one_per_member), default=0) + node.reads_whole_value
        inner = sum(steps[child] for child in node.same_value)
        if above is None or node not in cached:
            inner += sum(max(steps[target] for target in targets) for targets in node.references)
        again += sum(second_pass[child] for child in node.same_value)
        again += sum(max(second_pass[target] for target in targets) for targets in node.references)
        second_pass[node] = again + inner
        steps[node] = direct + inner + node.unevaluated_keywords * second_pass[node]
    return steps


def _steps_by_depth(graph: SchemaGraph, order: list[Subschema], cached: dict[Subschema, Subschema]) -> list[int]:
    levels = []
    steps = _one_level_down(order, None, cached)
    if max(steps.values()) > MAX_STEPS_FOR_ONE_VALUE:
        raise BadValue(Phrase("schema_too_costly", limit=MAX_STEPS_FOR_ONE_VALUE))
    targets = set(cached.values())
    from_targets = 0
    is_settled = False
    for depth in range(MAX_DEPTH + 1):
        if depth > 0:
            if not is_settled:
                above, steps = steps, _one_level_down(order, steps, cached)
                is_settled = steps == above
            # Each cached target runs at most once on each array or object that the value lies in.
            from_targets += sum(steps[target] for target in targets)
        levels.append(steps[graph.root] + from_targets)
    return levels


class SchemaCost:
    """The constructor raises BadValue for a schema that is too costly for any event."""

    def __init__(self, graph: SchemaGraph) -> None:
        order = _innermost_first(graph)
        recursive = _recursive_references(graph)
        self.to_decide = _steps_by_depth(graph, order, recursive)
        """For each depth, this holds the steps needed to learn whether the event fits the schema."""
        self.to_explain = _steps_by_depth(graph, order, {}) if recursive else self.to_decide
        """For each depth, this holds the steps needed to locate a mismatch. That search uses no cache."""
        self.error_copies = [0] * len(self.to_explain)
        """For each depth, this counts the errors that may copy the value. A failed alternative keeps all its errors."""
        if any(node.has_alternatives for node in graph.subschemas):
            self.error_copies = list(accumulate(self.to_explain))
