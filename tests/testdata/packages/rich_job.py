from dataclasses import dataclass

from rich.console import Console
from rich.markdown import Markdown
from rich.panel import Panel
from rich.syntax import Syntax
from rich.table import Table
from rich.tree import Tree


@dataclass
class Snake:
    name: str
    lengths: list[float]


table = Table("Name", "Where", "Length", title="Snakes")
table.add_row("[bold]Banded krait[/]", "東南アジア :snake:", "1.8 m")
table.add_row("Common krait", "The Indian subcontinent, from the coast to the foothills of the Himalayas", "0.9 m")
tree = Tree("Elapidae")
tree.add("Bungarus").add("[green]fasciatus")

console = Console(width=60, force_terminal=True, color_system="truecolor", no_color=False)
console.print(table, Panel(tree), Markdown("# Notes\n\n* one `item`\n* **two**\n\n> quoted"))
console.print(Syntax("def f(x):\n    return {x: 1.5}  # note\n", "python", line_numbers=True))
console.print({"snakes": [Snake("krait", [n / 7 for n in range(6)])], "seen": {1, 2}})
console.print_json('{"a": [1, null, "é"]}')
