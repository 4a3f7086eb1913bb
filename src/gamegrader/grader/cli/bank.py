"""`gamegrader bank`."""

import click

from gamegrader.grader.cli.bank_export import export
from gamegrader.grader.cli.bank_import import import_

bank = click.Group("bank", commands=[import_, export])
