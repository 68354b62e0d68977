"""The studies whose figures whoever asks may set beside those of their own."""

from django.http import HttpRequest

from judging.access import SignInNeeded, bearer_token, visible_studies
from judging.members import find_credential
from judging.models import Credential, Study

# A token opens one study only, so a script shows its token for the other study too.
OTHER_TOKEN = "Evalsite-Other-Token"


def researched_studies(request: HttpRequest) -> list[Study]:
    try:
        studies = [study for study, researches in visible_studies(request) if researches]
    except SignInNeeded:
        return []
    if bearer_token(request) is not None and (token := request.headers.get(OTHER_TOKEN)):
        credential = find_credential(token.strip(), Credential.Kind.TOKEN)
        if credential and credential.member.researches:
            studies.append(credential.member.study)
    return studies
