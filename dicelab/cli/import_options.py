"""Choosing mappings with `--layout` and `--columns`, and suggesting the options that work."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dicelab.i18n import gettext
from dicelab.importing.extraction import ImportResult
from dicelab.importing.mapping import Layout, Mapping
from dicelab.importing.proposals import propose_mappings
from dicelab.importing.source import Source


def apply_options(sources: Sequence[Source], layout: Layout | None, selectors: Sequence[str]) -> list[Source]:
    """Return `sources` as read with these options. A source that they do not settle keeps its question.

    Among several sources, `layout` and column numbers leave the unambiguous ones alone. A table in
    question that lacks the selected columns is left out, if another table of its file has them.
    """
    has_questions = any(source.question for source in sources)
    has_headings = not all(selector.isdecimal() for selector in selectors)
    selected = {}
    for source in sources:
        if source.table and source.mapping and (layout or selectors):
            is_target = bool(source.question) or len(sources) == 1
            own_selectors = selectors if is_target or has_headings or not has_questions else ()
            mappings = propose_mappings(source.table, source.mapping.experiment, own_selectors)
            if layout and is_target:
                mappings = [mapping for mapping in mappings if mapping.layout is layout]
                mappings = [mapping for mapping in mappings if mapping.cost == mappings[0].cost]
                if len(mappings) == 1:
                    mappings = [replace(mappings[0], question="")]
            if (layout and is_target) or own_selectors:
                selected[source] = source.with_mappings(mappings) if mappings else None
    settled, selected_paths = [], {each.path for each in selected.values() if each}
    for source in sources:
        if source not in selected or selected[source]:
            settled.append(selected.get(source) or source)
        elif not selected_paths:
            question = gettext("{options} does not fit it.").format(
                options=_format_options(layout, selectors)
            )
            settled.append(replace(source, question=question))
        elif selectors and source.question and source.path in selected_paths:
            warning = gettext("Left out: this table, which has none of the chosen columns.")
            settled.append(Source(source.label, ImportResult(warnings=[warning])))
        else:
            settled.append(source)
    return settled


def suggest_options(sources: Sequence[Source]) -> Iterator[tuple[str, list[Source]]]:
    """Yield options that settle all the `sources` of one file without an error, and what they give."""
    seen: set[object] = set()
    for source in sorted(sources, key=lambda source: bool(source.question)):
        for choice in source.choices:
            assert choice.mapping
            selectors, layout = _get_selectors(choice.mapping), choice.mapping.layout
            attempts = (layout, ()), (None, selectors), (layout, selectors)
            for attempt in attempts[0 if source.question or len(sources) == 1 else 1 :]:
                settled = apply_options(sources, *attempt)
                result = settled[sources.index(source)].result
                if any(each.question or each.result.error_count for each in settled):
                    continue
                if [team.rolls for team in result.teams] != [team.rolls for team in choice.result.teams]:
                    continue
                if (options := _format_options(*attempt)) not in seen:
                    seen.add(options)
                    yield options, settled
                break


def _format_options(layout: Layout | None, selectors: Sequence[str]) -> str:
    columns = ["--columns", ",".join(selectors)] if selectors else []
    return shlex.join([*(["--layout", layout] if layout else []), *columns])


def _get_selectors(mapping: Mapping) -> list[str]:
    """Return the data columns by heading, or by number where a heading is blank, long or not unique."""
    headings = mapping.table.headings
    return [
        heading
        if 0 < len(heading := headings[column]) <= 30
        and headings.count(heading) == 1
        and not set(heading) & set(",@\n")
        and heading[0] != "-"
        else str(column + 1)
        for column in mapping.data_columns
    ]
