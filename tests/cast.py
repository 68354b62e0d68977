"""A study with its people, built in the test's own process."""

import csv
import io
from random import Random

from django.test import Client
from PIL import Image

from analytics.labels import load_labels
from analytics.report import parse_measures, report
from analytics.selection import Selection
from judging.fetching.run import fetch_all
from judging.files.exports import export
from judging.files.importing import Options, import_files
from judging.files.sources import Source
from judging.files.tables import csv_lines
from judging.members import admit, issue_credential
from judging.models import Credential, Grid
from judging.scales import parse_scale
from judging.studies import create_study, find_question, find_study


def picture(seed, size=(96, 72), format="JPEG"):
    """A picture of soft blotches, unlike that of any other seed."""
    blotches = Image.frombytes("RGB", (8, 6), Random(seed).randbytes(8 * 6 * 3))
    file = io.BytesIO()
    blotches.resize(size, Image.Resampling.BICUBIC).save(file, format, quality=90)
    return file.getvalue()


def tinted(seed, colour):
    file = io.BytesIO()
    blotches = Image.open(io.BytesIO(picture(seed)))
    Image.blend(blotches, Image.new("RGB", blotches.size, colour), 0.5).save(file, "JPEG")
    return file.getvalue()


class Person:
    def __init__(self, cast, name, role):
        self.cast = cast
        self.member = admit(cast.study, name=name, role=role, by=None)
        self.token = issue_credential(self.member, Credential.Kind.TOKEN, by=None)
        self.link = f"/join/{issue_credential(self.member, Credential.Kind.LINK, by=None)}"
        self.script = Client(headers={"Authorization": f"Bearer {self.token}"})
        self.browser = Client()
        self.browser.get(self.link)

    def next(self, **query):
        reply = self.script.post(f"/api/v1/studies/{self.cast.slug}/grids/next", query_params=query)
        assert reply.status_code in (200, 204), reply.content
        return reply.json() if reply.status_code == 200 else None

    def save(self, grid, grades, revision=1, done=False, **more):
        body = {"revision": revision, "grades": grades, "done": done, **more}
        return self.script.put(f"/api/v1/grids/{grid['id']}/judgements", body, "application/json")

    def progress(self, **query):
        return self.script.get(f"/api/v1/studies/{self.cast.slug}/progress", query).json()

    def standing(self):
        progress = self.progress()
        return progress["answered"], progress["left"], progress["state"]

    def revisit(self, grid):
        return self.script.get(f"/api/v1/grids/{grid['id']}").json()

    def finish(self, grid, grade_of):
        grades = {item: grade_of(name) for name, item in self.cast.items(grid).items()}
        assert self.save(grid, grades, grid["revision"] + 1, done=True).status_code == 200

    def judge_all(self, grade_of):
        while grid := self.next():
            self.finish(grid, grade_of)

    def page(self, path, **options):
        return self.browser.get(f"/studies/{self.cast.slug}/{path}", **options)

    def post(self, path, **fields):
        return self.browser.post(f"/studies/{self.cast.slug}/{path}", fields, follow=True)


class Cast:
    asking = "relevance"

    def __init__(self, slug="study", scale="binary", **settings):
        self.slug = slug
        create_study(slug=slug, scale=parse_scale(scale), **settings)

    @classmethod
    def existing(cls, slug, asking="relevance"):
        cast = cls.__new__(cls)
        cast.slug, cast.asking = slug, asking
        return cast

    @property
    def study(self):
        return find_study(self.slug)

    @property
    def question(self):
        return find_question(self.study, self.asking)

    def judge(self, name):
        return Person(self, name, "judge")

    def researcher(self, name="researcher"):
        return Person(self, name, "researcher")

    def load(self, header, rows, pictures=None):
        table = "".join(csv_lines(header.split(","), rows)).encode()
        source = Source("table.csv", table, (pictures or {}).__getitem__)
        return import_files(self.question, [[source]], Options(), by=None)

    def rank(self, lists, pictures=None, fetch=True):
        """`lists` maps (query, engine) to names. A name that `pictures` lacks gets a picture of its own."""
        rows = [(*key, name) for key, names in lists.items() for name in names]
        self.load(
            "query,engine,image_url", rows, {row[2]: picture(row[2]) for row in rows} | (pictures or {})
        )
        if fetch:
            fetch_all(self.study.id)

    def grade(self, query, grades, judge="first"):
        self.load(
            "query,document,judge,grade", [(query, name, judge, grade) for name, grade in grades.items()]
        )

    def gild(self, query, grades):
        rows = [(query, name, "expert", grade, "gold") for name, grade in grades.items()]
        self.load("query,document,judge,grade,purpose", rows)

    def labels(self):
        rows = csv.DictReader("".join(export(self.question, "labels")).splitlines())
        return {row["document"]: int(row["grade"]) for row in rows}

    def items(self, grid):
        """Item ids by document name, in the grid's order: what a judge cannot know."""
        names = dict(self.study.documents.values_list("id", "name"))
        documents = Grid.objects.get(key=grid["id"]).documents
        return {names[document]: item["id"] for document, item in zip(documents, grid["items"], strict=True)}

    def report(self, measures, by="engine", **selection):
        chosen = Selection(load_labels(self.question), **selection)
        return [row.flat() for row in report(chosen, by.split(","), parse_measures(measures, self.study))]

    def figure(self, measure, **options):
        (row,) = self.report(measure, **options)
        return row
