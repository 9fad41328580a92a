"""Fail unless a build fits Lambda, is for the right processor, and imports.

Run it with `python3.13 -S`, so that only the layer can supply a package.
"""

import ast
import platform
import sys
from collections.abc import Iterator
from pathlib import Path

LAMBDA_LIMIT_BYTES = 250 * 1024 * 1024
MACHINES = {"arm64": "aarch64", "x86_64": "x86_64"}


def size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def imports_in(node: ast.AST) -> Iterator[str]:
    """Those inside functions too, since Tickler imports heavy libraries on first use."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield ast.unparse(node)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imports_in(child)


def main(build: Path, machine: str) -> None:
    layer = build / "CoreLayer/python"
    size = size_of(layer) + max(map(size_of, build.glob("*Function")))
    print(f"The layer and a function take {size >> 20} of Lambda's {LAMBDA_LIMIT_BYTES >> 20} MB.")
    if size >= LAMBDA_LIMIT_BYTES:
        sys.exit("That does not fit.")
    if not any(layer.glob(f"pydantic_core/*.cpython-313-{machine}-linux-gnu.so")):
        sys.exit(f"The layer holds no pydantic for Python 3.13 on {machine}.")
    if (sys.platform, platform.machine()) != ("linux", machine):
        print(f"Its imports were not tried, as this is not Linux on {machine}.")
        return
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(layer))
    sources = [*layer.glob("tickler/**/*.py"), *build.glob("*Function/*.py")]
    statements = {found for file in sources for found in imports_in(ast.parse(file.read_bytes()))}
    for statement in sorted(statements):
        exec(statement, {})
    print(f"All {len(statements)} imports of {len(sources)} modules work.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), MACHINES[sys.argv[2]])
