"""Frozen records to JSON values and back. Fields that a record does not know are kept, and written out again."""

import dataclasses
import difflib
import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from types import UnionType
from typing import Any, ClassVar, Literal, TypeVar, get_args, get_origin, get_type_hints

import msgspec

from posewright.core.limits import MAX_ERRORS
from posewright.scene.documents.problems import DocumentError, Problem, quoted, refuse

_WORDS = {
    "`float`": "a number",
    "`int`": "a whole number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list",
    "`int | null`": "a whole number or null",
    "`str | null`": "text or null",
    "`array | null`": "a list or null",
    ">=": "of at least",
    "<=": "of at most",
    " > ": " above ",
}


@dataclass(frozen=True)
class Record:
    """One JSON object. Its fields are written in the order in which they are declared."""

    TYPE: ClassVar[str | None] = None  # The `type` that tells it from the other records of a list
    unknown: str = field(default="", kw_only=True, repr=False)  # The object's other fields, as JSON text

    def fault(self) -> tuple[str, str] | None:
        """A field that disagrees with the others, and how."""
        return None


AnyRecord = TypeVar("AnyRecord", bound=Record)


def from_data(kind: type[AnyRecord], data: object, path: str = "$") -> AnyRecord:
    """Raises DocumentError, with every field that is wrong. A missing field takes its default."""
    problems: list[Problem] = []
    record: AnyRecord = _record(kind, data, path, problems)
    refuse(problems)
    return record


def to_data(value: Any) -> Any:
    """The JSON value of a record, or of anything in one."""
    if isinstance(value, Record):
        data = {} if value.TYPE is None else {"type": value.TYPE}
        data |= {name: to_data(getattr(value, name)) for name in _fields(type(value))}
        return data | json.loads(value.unknown) if value.unknown else data
    return [to_data(each) for each in value] if isinstance(value, tuple | list) else value


def changed(record: AnyRecord, changes: Mapping[str, object], fixed: tuple[str, ...] = ("id",)) -> AnyRecord:
    """A record with some fields replaced, and checked as a file's are. The values may be JSON values or records."""
    open_to_change = [name for name in _fields(type(record)) if name not in fixed]
    for name in changes:
        if name not in open_to_change:
            raise DocumentError([Problem(f"$.{name}", f"is not a setting; choose from {', '.join(open_to_change)}")])
    return from_data(type(record), to_data(record) | {name: to_data(value) for name, value in changes.items()})


def records(value: object, path: str = "$") -> Iterator[tuple[str, Record]]:
    """Every record in a value, with its JSON path. Each comes before those that it holds."""
    if isinstance(value, Record):
        yield path, value
        for name, (hint, _) in _fields(type(value)).items():
            if _is_record(hint) or _listed(hint):
                yield from records(getattr(value, name), f"{path}.{name}")
    elif isinstance(value, tuple):
        for index, each in enumerate(value):
            yield from records(each, f"{path}[{index}]")


def unknown_fields(document: Record) -> Iterator[tuple[str, str | None]]:
    """The path of each field that is only carried along, and the known field that it looks like, if any."""
    for path, record in records(document):
        for name in json.loads(record.unknown or "{}"):
            close = difflib.get_close_matches(name[:100].lower(), _fields(type(record)), 1, cutoff=0.75)
            yield f"{path}.{name[:100]}", close[0] if close else None


def _declared(kind: type) -> dict[str, tuple[Any, bool]]:
    """Each field's type, and whether a file must give it."""
    hints = get_type_hints(kind, include_extras=True)
    declared = (each for each in dataclasses.fields(kind) if each.name != "unknown")
    return {each.name: (hints[each.name], each.default is each.default_factory) for each in declared}


_fields: Callable[[type], dict[str, tuple[Any, bool]]] = cache(_declared)


def _is_record(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, Record)


@cache
def _listed(hint: Any) -> tuple[type[Record], ...]:
    """The kinds of record in a list of records. None, for a field of any other type."""
    if get_origin(hint) is not tuple:
        return ()
    item = get_args(hint)[0]
    return tuple(kind for kind in (get_args(item) if isinstance(item, UnionType) else (item,)) if _is_record(kind))


def _record(kind: type[Record], data: object, path: str, problems: list[Problem]) -> Any:
    if len(problems) >= MAX_ERRORS:
        raise DocumentError(problems)
    if not isinstance(data, dict):
        problems.append(Problem(path, f"expected an object, found {quoted(data)}"))
        return None
    before, values, fields = len(problems), {}, _fields(kind)
    for name, (hint, required) in fields.items():
        if name in data:
            values[name] = _value(hint, data[name], f"{path}.{name}", problems)
        elif required:
            problems.append(Problem(path, f'lacks "{name}"'))
    if len(problems) > before:
        return None
    others = {name: value for name, value in data.items() if name not in fields and not (kind.TYPE and name == "type")}
    record = kind(**values, unknown=json.dumps(others) if others else "")
    if fault := record.fault():
        problems.append(Problem(f"{path}.{fault[0]}", fault[1]))
    return record


def _value(hint: Any, data: object, path: str, problems: list[Problem]) -> Any:
    if _is_record(hint):
        return _record(hint, data, path, problems)
    if kinds := _listed(hint):
        if isinstance(data, list):
            return tuple(_record(_kind_of(each, kinds), each, f"{path}[{i}]", problems) for i, each in enumerate(data))
        cause = "expected a list"
    elif get_origin(hint) is Literal:
        choices = get_args(hint)
        spelled = re.sub(r"[ -]", "_", data.strip().lower()) if isinstance(data, str) else data
        for choice in choices:
            if spelled in (choice, str(choice)):
                return choice
        cause = f"expected {' or '.join(map(quoted, choices))}"
    else:
        try:
            return msgspec.convert(data, hint, strict=False)
        except UnicodeError:
            cause = "expected valid Unicode"
        except msgspec.ValidationError as error:
            cause, _, inner = str(error).partition(" - at `$")
            path, cause = path + inner.rstrip("`"), cause.partition(", got")[0].replace("Expected", "expected")
            for term, words in _WORDS.items():
                cause = cause.replace(term, words)
    problems.append(Problem(path, f"{cause}, found {quoted(data)}"))
    return None


def _kind_of(data: object, kinds: tuple[type[Record], ...]) -> type[Record]:
    """The last kind takes whatever no other claims."""
    named = data.get("type") if isinstance(data, dict) else None
    return next((kind for kind in kinds if named == kind.TYPE), kinds[-1])
