"""A renderer for nbdev's `show_doc` that formats numpydoc docstrings as Markdown."""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from IPython.display import Markdown
from numpydoc.docscrape import NumpyDocString, Parameter

FIELD_SECTIONS = ("Parameters", "Attributes", "Returns", "Yields", "Raises", "Warns")
MAX_SIGNATURE_WIDTH = 88  # A longer signature is written with one parameter per line.
# These are inherited from scikit-learn or from a base class, and a user calls them directly.
INHERITED_METHODS = ("fit", "transform", "predict", "save")


def render_numpydoc(target: Any, name: str | None = None, title_level: int = 2) -> Markdown:
    """Return the reference entry of a class or function, under a heading of `title_level`."""
    name = name or target.__name__
    blocks = [format_heading(name, title_level)]
    blocks += iter_entry_blocks(target, name)
    if inspect.isclass(target):
        for method_name in list_methods(target):
            qualified_name = f"{name}.{method_name}"
            blocks.append(format_heading(qualified_name, title_level + 1))
            blocks += iter_entry_blocks(getattr(target, method_name), qualified_name)
    return Markdown("\n\n".join(blocks))


def list_methods(cls: type) -> list[str]:
    """Return the names of the documented public methods of `cls`, in the order of definition."""
    names = [*vars(cls), *INHERITED_METHODS]
    methods = {name: getattr(cls, name, None) for name in names if not name.startswith("_")}
    return [
        name
        for name, method in methods.items()
        if (inspect.isfunction(method) or inspect.ismethod(method))
        and method.__doc__
        and method.__module__.startswith("gae_nb")
    ]


def format_heading(name: str, level: int) -> str:
    """Return a heading whose anchor is the lowercase `name`, with hyphens for dots."""
    return f"{'#' * level} {name.rpartition('.')[2]} {{#{name.lower().replace('.', '-')}}}"


def iter_entry_blocks(target: Any, name: str) -> Iterator[str]:
    """Yield the Markdown blocks of the signature and of each docstring section."""
    docstring = NumpyDocString(inspect.getdoc(target))
    yield f"::: api-signature\n```python\n{format_signature(target, name)}\n```\n:::"
    yield convert_text([*docstring["Summary"], "", *docstring["Extended Summary"]])
    sections = {title: format_fields(docstring[title]) for title in FIELD_SECTIONS}
    if inspect.isclass(target):
        sections["Properties"] = format_fields(list_properties(target, docstring["Attributes"]))
    sections["See also"] = "\n".join(
        f"- {', '.join(f'`{name}`' for name, _ in names)}: {' '.join(description)}"
        for names, description in docstring["See Also"]
    )
    sections["Notes"] = convert_text(docstring["Notes"])
    sections["References"] = convert_text(docstring["References"])
    sections["Examples"] = format_examples(docstring["Examples"])
    for title, text in sections.items():
        if text:
            yield f"[{title}]{{.api-section}}\n\n{text}"
    if "." not in name:
        yield f"Defined in [{target.__module__}]({find_notebook(target)})."


def list_properties(cls: type, attributes: list[Parameter]) -> list[Parameter]:
    """Return the documented public properties of `cls` that are not among `attributes`."""
    listed_names = {attribute.name for attribute in attributes}
    return [
        Parameter(name, "", inspect.getdoc(member).splitlines())
        for name, member in vars(cls).items()
        if isinstance(member, property | cached_property)
        and member.__doc__
        and not name.startswith("_")
        and name not in listed_names
    ]


def format_signature(target: Any, name: str) -> str:
    """Return the call signature without annotations, since the docstring gives the types."""
    parameters = inspect.signature(target).parameters.values()
    untyped = [item.replace(annotation=item.empty) for item in parameters if item.name != "self"]
    signature = inspect.Signature(untyped).format(max_width=MAX_SIGNATURE_WIDTH - len(name))
    return name + re.sub(r"<(?:class|function) '?(?:\w+\.)*(\w+)[^>]*>", r"\1", signature)


def format_fields(fields: list[Parameter]) -> str:
    """Return a definition list with each field's name, type and description."""
    items = []
    for name, type_name, description in fields:
        bold_name = "**" + name.replace("*", r"\*") + "**" if name else ""
        escaped_type = re.sub(r"[][]", r"\\\g<0>", convert_text([type_name]))
        styled_type = f"[{escaped_type}]{{.api-type}}" if type_name else ""
        body = convert_text(description).replace("\n", "\n    ") or "<!-- -->"
        items.append(f"{' : '.join(filter(None, [bold_name, styled_type]))}\n:   {body}")
    return "::: api-fields\n" + "\n\n".join(items) + "\n:::" if items else ""


def format_examples(lines: list[str]) -> str:
    """Return the paragraphs of an Examples section, with each doctest in a code block."""
    paragraphs = "\n".join(lines).split("\n\n")
    return "\n\n".join(
        f"```python\n{paragraph}\n```" if paragraph.startswith(">>>") else convert_text([paragraph])
        for paragraph in paragraphs
    )


def convert_text(lines: list[str]) -> str:
    """Convert the citations and literal markers of reStructuredText to Markdown."""
    text = "\n".join(lines).strip()
    text = re.sub(r"^\.\. \[(\d+)\]", r"\1.", text, flags=re.MULTILINE)
    text = re.sub(r"\[(\d+)\]_", r"\\[\1\\]", text)
    text = re.sub(r"::$", ":", text, flags=re.MULTILINE).replace("``", "`")
    # Pandoc would turn the quotation marks of a string value into typographic ones.
    return re.sub(r'(`[^`]*`|^    .*)|"', lambda match: match[1] or r"\"", text, flags=re.MULTILINE)


def find_notebook(target: Any) -> str:
    """Return the path of the notebook that exports `target`, relative to nbs/reference."""
    source = Path(inspect.getmodule(target).__file__).read_text(encoding="utf-8")
    return "../" + re.search(r"File to edit: \S*nbs/(\S+\.ipynb)", source)[1]
