import click

import_ = click.Command("import")
