"""Who gets into a study that a script has made.

A token opens one membership, so the new study gets a token of its own. That opens nothing which the caller
did not bring, and ends when the caller's token would.
"""

from dataclasses import dataclass
from itertools import chain, count

from django.contrib.auth.models import User
from django.db import transaction

from judging.members import add_owner, admit, first_free_name
from judging.models import Credential, Member, Study
from judging.tokens.issuing import create_token


@dataclass(frozen=True)
class Founder:
    account: User | None
    token: Credential | None = None

    @transaction.atomic
    def enter(self, study: Study) -> str | None:
        """The new token, for one who came with a token."""
        member = add_owner(study, self.account) if self.account else None
        if self.token is None:
            return None
        if member is None:
            wish = self.token.member.name[:90]
            name = first_free_name(study, chain([wish], (f"{wish} {number}" for number in count(2))))
            member = admit(study, name=name, role=Member.Role.RESEARCHER, by=None)
        purpose = f"Made by a token of {self.token.member.study.slug}"
        return create_token(member, name=purpose, expires_at=self.token.expires_at, by=member)
