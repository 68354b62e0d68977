"""One Python process inside an installation. It runs commands and sets scenes without a start for each."""

import json
import subprocess
import sys
import traceback
from textwrap import dedent


class Console:
    def __init__(self, installation):
        self.process = subprocess.Popen(
            [sys.executable, __file__],
            env=installation.environment,
            cwd=installation.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def python(self, source):
        """What the source leaves in `result`. The models are in scope."""
        print(json.dumps(dedent(source)), file=self.process.stdin, flush=True)
        result, failure = json.loads(self.process.stdout.readline())
        assert not failure, failure
        return result

    def run(self, *arguments):
        """Standard output of a command that must succeed."""
        return self.python(f"result = run({[*map(str, arguments)]})")

    def close(self):
        self.process.communicate()


def serve():
    from click.testing import CliRunner

    from evalsite.cli import evalsite
    from evalsite.start import load_django

    load_django()
    from judging import models

    def run(arguments):
        done = CliRunner().invoke(evalsite, arguments, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    for line in sys.stdin:
        scope, failure = {**vars(models), "run": run}, None
        try:
            exec(json.loads(line), scope)
        except Exception:
            failure = traceback.format_exc()
        print(json.dumps([scope.get("result"), failure], default=str), flush=True)


if __name__ == "__main__":
    serve()
