import click

export = click.Command("export")
