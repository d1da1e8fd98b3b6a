"""Lists Drudge's public surface as facts, one to a line. To pin a release, run this file with its Python."""

import dataclasses
import inspect
from collections.abc import Mapping

import msgspec
from msgspec import inspect as types

import drudge
from drudge.cli import drudge as command_line

REQUIRES = " requires "  # unlike any other fact, a new one of these breaks what was written before it


def facts():
    return {*api_facts(), *command_facts("drudge", command_line), *bus_facts()}


def broken_promises(pinned, current):
    """What has gone or changed, and what something that was pinned has come to require."""
    demands = {f for f in current - pinned if REQUIRES in f and f.partition(REQUIRES)[0] in pinned}
    lost = {fact for fact in pinned - current if REQUIRES not in fact}
    return sorted({f"no longer: {fact}" for fact in lost} | {f"now: {fact}" for fact in demands})


def api_facts():
    for name in drudge.__all__:
        export, subject = getattr(drudge, name), f"drudge.{name}"
        yield subject
        yield from (_class_facts if inspect.isclass(export) else _call_facts)(subject, export)


def _class_facts(subject, kind):
    for base in kind.__mro__[1:]:
        if base.__module__ == "builtins" or base.__name__ in drudge.__all__:
            yield f"{subject} inherits {base.__name__}"
    if dataclasses.is_dataclass(kind) or issubclass(kind, tuple | msgspec.Struct):  # users may make these
        yield from _call_facts(subject, kind)
        yield from (f"{subject}.{name} is an attribute" for name in inspect.signature(kind).parameters)
    built_in = {name for base in kind.__mro__ if base.__module__ == "builtins" for name in dir(base)}
    for name in set(dir(kind)) - built_in:
        if name.startswith("_") and name not in ("__aiter__", "__anext__"):
            continue
        if callable(member := getattr(kind, name)):
            yield from _call_facts(f"{subject}.{name}", member)
        else:
            yield f"{subject}.{name} is an attribute"


def _call_facts(subject, function):
    yield (subject := f"{subject}()")
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for place, parameter in enumerate(parameters, 1):
        name, kind = parameter.name, parameter.kind
        if kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            yield f"{subject} takes any number of {kind.description} arguments"
            continue
        if kind is not parameter.KEYWORD_ONLY:
            yield f"{subject} takes {name} in place {place}"
        if kind is not parameter.POSITIONAL_ONLY:
            yield f"{subject} takes {name}="
        if parameter.default is parameter.empty:
            yield f"{subject}{REQUIRES}{name}"
        else:
            yield f"{subject} defaults {name} to {parameter.default!r}"


def command_facts(subject, command):
    yield subject
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    for parameter in command.params:
        if parameter in arguments:
            names = [f"argument {arguments.index(parameter) + 1}"]
        else:
            names = [flag if parameter.is_flag else f"{flag} VALUE" for flag in parameter.opts]
        yield from (f"{subject} takes {name}" for name in names)
        if parameter.required:
            yield f"{subject}{REQUIRES}{names[0]}"
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from command_facts(f"{subject} {name}", subcommand)


def bus_topics():
    """Each topic's name, delivery and message type. Nothing else here looks inside a private module."""
    from common.bus.topics import TOPICS

    pairs = TOPICS.items() if isinstance(TOPICS, Mapping) else ((topic.message, topic) for topic in TOPICS)
    return [(topic.name, getattr(topic.delivery, "value", topic.delivery), kind) for kind, topic in pairs]


def bus_facts():
    for name, delivery, message in bus_topics():
        yield f"bus {name} has delivery {delivery}"
        yield from _field_facts(f"bus {name} body", types.type_info(message))


def _field_facts(subject, kind):
    """A type as it is on the wire, whatever its classes are called."""
    match kind:
        case types.StructType():
            yield subject
            yield f"{subject} is {'an array' if kind.array_like else 'a map'}"
            for field in kind.fields:
                yield from _field_facts(f"{subject}.{field.encode_name}", field.type)
                if field.required:
                    yield f"{subject}{REQUIRES}{field.encode_name}"
                elif field.default is not msgspec.NODEFAULT and not isinstance(field.type, types.StructType):
                    default = msgspec.json.encode(field.default).decode()
                    yield f"{subject}.{field.encode_name} defaults to {default}"
        case types.LiteralType():  # one fact for all, since an old reader cannot take a new word
            yield f"{subject} is one of {', '.join(sorted(kind.values))}"
        case types.UnionType():
            for member in kind.types:
                yield from _field_facts(subject, member)
        case types.ListType() | types.VarTupleType():
            yield from _field_facts(f"{subject}[]", kind.item_type)
        case types.TupleType():
            yield f"{subject} has {len(kind.item_types)} items"
            for place, item in enumerate(kind.item_types):
                yield from _field_facts(f"{subject}[{place}]", item)
        case types.DictType():
            yield from _field_facts(f"{subject}[key]", kind.key_type)
            yield from _field_facts(f"{subject}[value]", kind.value_type)
        case _:
            yield f"{subject} can be {type(kind).__name__.removesuffix('Type').lower()}"


if __name__ == "__main__":
    print(*sorted(facts()), sep="\n")
