import click
from click.testing import CliRunner


@click.group()
@click.option("--shout/--no-shout", envvar="SHOUT", help="Use capitals.")
@click.pass_context
def tool(context, shout):
    """Greets people and counts words."""
    context.obj = str.upper if shout else str


@tool.command()
@click.option("--times", type=click.IntRange(1, 3), default=1, show_default=True)
@click.option("--name", prompt=True)
@click.pass_obj
def greet(style, times, name):
    """Say hello."""
    for _ in range(times):
        click.secho(style(f"héllo {name}"), fg="green")


@tool.command()
@click.argument("source", type=click.File())
def count(source):
    """Count the words of a file."""
    click.echo(len(source.read().split()))


for line in "--help", "greet --help", "--shout greet --times 2", "greet --times 9", "greet --tims 1", "count -", "count absent":
    result = CliRunner().invoke(tool, line, input="Ada Lovelace\n", color=True)
    print(f"$ tool {line}\n{result.output}status {result.exit_code}")
