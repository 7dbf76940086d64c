"""Lets a dict stand for a struct in a list or a map, as jsii lets it do elsewhere.

jsii hands such a dict to Node.js as it is, where each key that is not a member's name in camel
case is dropped before the library sees it. So the keys are translated, or refused, here.
"""

import functools
from collections.abc import Callable
from typing import Any

# For each struct, its members. One that holds structs names them, and its kind of collection.
from ._structs import STRUCTS

Nesting = dict[str, str] | None


def accept_dicts(submodule: str, classes: dict[str, Any]) -> None:
    """Wraps the constructor of each struct of a submodule that has a collection of structs."""
    for struct, members in STRUCTS.items():
        owner, _, name = struct.partition(".")
        if owner == submodule and any(is_collection(nesting) for nesting in members.values()):
            classes[name].__init__ = translating(classes[name].__init__, members)


def translating(
    constructor: Callable[..., None], members: dict[str, Nesting]
) -> Callable[..., None]:
    collections = {
        fold(name): nesting for name, nesting in members.items() if is_collection(nesting)
    }

    @functools.wraps(constructor)
    def construct(self: object, **props: object) -> None:
        for name, value in props.items():
            props[name] = translate_member(name, collections.get(fold(name)), value)
        constructor(self, **props)

    return construct


def translate_member(at: str, nesting: Nesting, value: object) -> object:
    """A value of the wrong type is left for jsii to refuse."""
    if nesting is None:
        return value
    struct = nesting["struct"]
    collection = nesting.get("collection")
    if collection == "list" and isinstance(value, list):
        return [translate(f"{at}[{index}]", struct, item) for index, item in enumerate(value)]
    if collection == "map" and isinstance(value, dict):
        return {key: translate(f"{at}[{key!r}]", struct, item) for key, item in value.items()}
    return translate(at, struct, value)


def translate(at: str, struct: str, value: object) -> object:
    if not isinstance(value, dict):
        return value
    members = STRUCTS[struct]
    names = {fold(name): name for name in members}
    translated = {}
    for key, item in value.items():
        if item is None:
            continue
        name = names.get(fold(str(key)))
        if name is None:
            raise TypeError(f"{at} has the unknown key {key!r}; use the arguments of {struct}")
        if name in translated:
            raise TypeError(f"{at} has two keys for {name}; remove one")
        translated[name] = translate_member(f"{at}.{key}", members[name], item)
    return translated


def is_collection(nesting: Nesting) -> bool:
    return nesting is not None and "collection" in nesting


def fold(name: str) -> str:
    """The same for a name in snake case and in camel case."""
    return name.replace("_", "").lower()
