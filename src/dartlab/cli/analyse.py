"""TODO"""

import typer

commands = typer.Typer()
