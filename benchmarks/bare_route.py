"""The yardsticks of deadline_night.py: Flask routes that do next to nothing, on our server and database."""

import sys

from flask import Flask, request
from sqlalchemy import Column, Integer, MetaData, Table, Text

from gamegrader.grader.db.database import open_engines
from gamegrader.grader.server.gunicorn_server import Server, listen
from gamegrader.grader.support.settings import Settings

rows = Table("bare", MetaData(), Column("id", Integer, primary_key=True), Column("text", Text))
app, settings = Flask(__name__), Settings.from_environment()
app.config["MAX_CONTENT_LENGTH"] = 2**20
reader, writer, _ = open_engines(settings)
ONE_ROW, INSERT = rows.select().where(rows.c.id == 1), rows.insert()


@app.get("/healthz")
def health():
    return {"status": "ok"}


@app.post("/rows")
def insert():
    with writer.begin() as connection:
        return {"id": connection.execute(rows.insert(), request.json).inserted_primary_key[0]}, 202


@app.post("/least/<int:reads>/<int:inserts>")
def least(reads, inserts):
    """As many statements as a step of ours makes, and nothing else."""
    if reads:
        with reader.begin() as connection:
            for _ in range(reads):
                connection.execute(ONE_ROW).all()
    if inserts:
        with writer.begin() as connection:
            for _ in range(inserts):
                connection.execute(INSERT, request.json)
    return {}


if __name__ == "__main__":
    rows.create(writer)
    writer.dispose()
    Server(app, settings, listen("127.0.0.1", int(sys.argv[1]))).run()
