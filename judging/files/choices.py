"""What a member chose in the preview of an upload."""

from pydantic import BaseModel

from judging.files.options import Options
from judging.models import Question

LEFT_OUT = "nothing"  # as a kind


class TableChoices(BaseModel):
    """Whatever is empty is told from the file."""

    kind: str = ""
    engine: str = ""
    query: str = ""
    judge: str = ""
    encoding: str = ""
    header_row: int | None = None
    columns: dict[int, str] = {}  # by index
    grades: dict[str, str] = {}  # by the file's word

    def options(self) -> Options:
        return Options(
            kind="" if self.kind == LEFT_OUT else self.kind,
            engine=self.engine,
            query=self.query,
            judge=self.judge,
            columns=[(field, f"#{index + 1}") for index, field in self.columns.items() if field],
            grades=[(word, grade) for word, grade in self.grades.items() if grade],
            header_row=self.header_row,
            encoding=self.encoding,
        )


class Choices(BaseModel):
    files: list[str]
    origin: str  # the name of the page that they were uploaded on
    question: str = Question.Key.RELEVANCE.value
    usual: TableChoices = TableChoices()  # from that page's form
    tables: dict[str, TableChoices] = {}

    def of(self, key: str) -> TableChoices:
        return self.tables.get(key, self.usual)
