"""A script with a token."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

RESULTS = "query,engine,document\n猫🐈,a,d1\n猫🐈,a,d2\n猫🐈,b,d2\n猫🐈,b,d3\nMüller,a,d4\nMüller,b,d5\n"
GRADES = "query,document,grade\n猫🐈,d1,1\n猫🐈,d2,1\n猫🐈,d3,0\nMüller,d4,0\nMüller,d5,0\n"


def upload(content, name="table.csv"):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


class Script:
    def __init__(self, token, slug="study"):
        self.client, self.slug = Client(headers={"Authorization": f"Bearer {token}"}), slug

    def url(self, path):
        return f"/api/v1{path}" if path.startswith("/") else f"/api/v1/studies/{self.slug}/{path}".rstrip("/")

    def get(self, path, **options):
        return self.client.get(self.url(path), options)

    def send(self, method, path, **body):
        return getattr(self.client, method)(self.url(path), body, "application/json")

    def form(self, path, **fields):
        return self.client.post(self.url(path), fields)

    def fill(self):
        reply = self.form("imports", files=[upload(RESULTS), upload(GRADES)], judge="first")
        assert reply.status_code == 200, reply.text
        return self


def refusal(reply, status=400):
    assert reply.status_code == status, reply.text
    return reply.json()["detail"]
