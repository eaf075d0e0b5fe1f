"""Rolls outside tables: the lists of programs, lists inside a message, and a sentence for each roll."""

import re

from dicelab.importing.grid import Rows
from dicelab.importing.headings import Heading, classify_heading, has_number

NUMBERED_NAME = r"(?i:team|group|table|lab|class|period|week|roll|trial|game|student|die|dé|dado|würfel) \w+"
_CALL = r"(?:(?:np\.|numpy\.)?array|c|list|Counter)?"
_VARIABLE = r"""(?:(?<![\w"'])(?:([^\W\d][\w. ]{0,80}?)|["']([^"'\n]{1,80})["']) *(?:=|<-|:) *)?"""
_LIST_START = re.compile(rf"^[ \t>]*(?:[^\W\d][\w. \[\]]{{0,80}}?(?:=|<-|:) *)?{_CALL}[\[({{]", re.M)
_LIST = re.compile(rf"{_VARIABLE}(?<!\w)(?:{_CALL}\((?=[\[{{]))?{_CALL}[\[({{]([^\[\](){{}}]*)(?:[\])}}]|\Z)")
_DICT_ENTRY = re.compile(r"""["']?(-?\d{1,9})["']? *[:=] *([^\s,]+)""")
_CODE = rf"^[\w, .]{{1,80}}(?:=|<-) *+(?!{_CALL}[\[({{])(?!.*\[\d)[^\W\d].*|^print\(.*|#.*|% .*|\.\.\. *$"
_TIME = r"\d\d?:\d\d(?::\d\d)?(?:\s?[AP]M)?"
# "[10:02] Amy:", "5/10/26, 10:02 - Amy:", "10:02:11 From Amy to Everyone:" and "Amy — Today at 10:02".
_TIMESTAMP = (
    rf"^\[?(?:[\d/.-]{{6,10}},? )?{_TIME}\]?(?: -)?[ \t]+(?=[^\W\d][^\n\t,;]*:)"
    r"(?:From +(.+?) +[Tt]o [^:\n]+)?"
    rf"|(?<=[^\W\d])(?: [—-] (?:[^\W\d]+ at |[\d/.]+,? )| +){_TIME}$"
)
_NUMBER = re.compile(r"(?<!\w)-\d+|\d+(?:\.\d+)?")
_SENTENCE = r"(?=.{,200}$)(?!.*(\d +-?\d|,(?! [^\W\d])|[\t;|+])).*(\d,? [^\W\d]|\w [^\W\d]+ -?\d).*"
# Numbers, perhaps after words and before the end of a sentence. "20 rolls in all" is no result.
_LINE = re.compile(
    r"(?!\d+ (?:rolls|throws|dice)\b)(?:(?P<lead>[^\W\d][^\t;|\"]{0,300}?(?:[^\W\d]{2}|[:)])) +)??"
    r"(?P<list>-?\d++(?:(?:, *| ?; | +|,? (?:and|und|et|y|&) )-?\d++)*+),?"
    r"(?: \((?:\d+ )?[^\W\d][^()]*\))?(?:(?:[.!](?!\S)| (?P<word>[^\s\d]{2,}|I ))\D*)?"
)


def parse_program_lists(text: str) -> Rows:
    """Return a row for each list of Python, R, MATLAB or JSON, or no rows for other text."""
    if not _LIST_START.search(text, 0, 10_000):
        return []
    text = re.sub(rf"np\.int\d+\((-?\d+)\)|{_CODE}", r"\1", text, flags=re.M)
    pieces = _LIST.split(text)
    gaps, names, keys, contents = (pieces[group::4] for group in range(4))
    if any(re.search(r"(?m)^[^\w\n]*+\d|\d\W++\d|append", gap) for gap in gaps):  # rolls outside the lists
        return []
    rows, line_index = list[list[str]](), 0
    has_names = sum(bool(re.search(r"\d", each)) for each in contents) > 1 and any(names + keys)
    for gap, name, key, content in zip(gaps, names, keys, contents, strict=False):
        line_index += gap.count("\n")
        rows += [[]] * (line_index - len(rows))
        line_index, label = line_index + content.count("\n"), [name or key or ""] * has_names
        if re.search("[:=]", content) and not _DICT_ENTRY.sub("", content).strip(", \n"):
            rows += [["Team", *label]] * has_names
            rows += ["Number", "Count"], *map(list, _DICT_ENTRY.findall(content))
        elif re.search(r"\d", content):
            parts = re.sub(r"""["']|L\b""", "", content).split(";")  # 4L in R; rows in MATLAB
            rows += [label + (part.split(",") if "," in part else part.split()) for part in parts]
    return rows


def parse_sentences(text: str) -> Rows:
    """Return a table if the lines with numbers share one wording, as in '7 - 3 times'; else no rows."""
    lines = [line.strip() for line in re.split(r"\n|(?<=\d[.!]) (?=[^\W\d])", text)]
    wordings = [re.sub(r"s\b|\ban?\b|[ .!]", "", _NUMBER.sub("0", line.lower())) for line in lines]
    numbered = [wording for wording in wordings if "0" in wording]
    if len(numbered) < 3 or len(set(numbered[1:])) > 1:  # the first may be a title
        return []
    start, first = wordings.index(numbered[-1]), lines[wordings.index(numbered[0])]
    types, rows = list(map(classify_heading, _NUMBER.split(lines[start]))), list(map(_NUMBER.findall, lines))
    is_alike = first[0].isdecimal() or (re.fullmatch(r"\D*\d+\W*", first) and re.fullmatch(_SENTENCE, first))
    is_reworded = numbered[0] != numbered[1] and is_alike  # data, and not a title
    if is_reworded or types[0] in Heading.NAMES or not re.fullmatch(_SENTENCE, lines[start]):
        return []
    is_tally = Heading.COUNT in types[2:3] and types[0] is not Heading.INDEX
    columns = zip(*filter(None, rows[start:]), strict=True)  # a constant, as in "with 2 dice", is wording
    kept = [0, 1] if is_tally else [i for i, column in enumerate(columns) if len(set(column)) > 1] or [-1]
    body = [[rows[n][i] for i in kept] if rows[n] else [lines[n]] for n in range(start, len(lines))]
    return [[line] for line in lines[:start]] + [["Result", "Count"]] * is_tally + body


def parse_message(text: str) -> Rows:
    """Return a row for each list, labeled with the words before it, or no rows for a table or a bare list."""
    lines = [line.strip() for line in re.sub(_TIMESTAMP, r"\1", text, flags=re.M).split("\n")]
    matches = [None if m and has_number(m["word"] or "") else m for m in map(_LINE.fullmatch, lines)]
    lists = [(m["lead"] or "", re.findall(r"-?\d+", m["list"])) if m else ("", []) for m in matches]
    leads = [lead for lead, items in lists if len(items) > 3]  # fewer numbers in a sentence may be anything
    if not leads or not re.search(r"[^\W\d] [^\W\d]|:|\d,? [^\W\d]+ \d+$|\d\.$", text, re.M):
        return []
    rows, above = list[list[str]](), ""
    for previous, line, (lead, items) in zip(["", *lines], lines, lists, strict=False):
        number_count, word_count = len(_NUMBER.findall(line)), len(re.findall(r"[^\W\d]{2,}", line))
        is_cells = number_count > 2 * word_count or re.search(r"[\t|]|[,;]\w", line)
        if len(items) > 3 and _is_table_row(line, lead, len(items), above):
            return []
        if items and not lead and previous.endswith(",") and not above:  # a list that wraps
            next(row for row in reversed(rows) if row).extend(items)
            rows.append([])
        elif len(items) > 3 or (items and (not lead or lead.endswith(":"))):
            rows.append([lead.split(":")[0].strip()] * bool(lead or any(leads)) + items)
        elif is_cells:
            return []
        else:  # a remark between two lists of a chat is no title
            is_chat = any(leads) and ": " in line and classify_heading(line.split(":")[0]) is Heading.UNKNOWN
            rows.append([] if is_chat and number_count < 2 else [line])
        above = "" if items else line or above
    return rows


def _is_table_row(line: str, lead: str, item_count: int, above: str) -> bool:
    """Return whether `above` is a header for `line`, or a number belongs to its label: 'Team 1 7 8 4'."""
    cell_counts = len(above.split(",")), len(above.split()), len(re.findall(r"\w\w+ \w\b", above))
    if ":" not in above and any(abs(count - item_count) <= 1 for count in cell_counts):
        return True
    is_phrase = ":" in lead or (" " in lead and not re.search(r"\d,\d", line))
    is_label = not is_phrase or re.fullmatch(NUMBERED_NAME, f"{lead.split()[-1]} 1")
    return bool(lead and not lead.endswith(":") and is_label)
