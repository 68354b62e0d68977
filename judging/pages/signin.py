from typing import Any

from django import forms
from django.contrib import auth, messages
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from judging.access import LINKS, SignInNeeded, bearer_token, linked_members, member_of
from judging.accounts import attach, owner_for
from judging.members import find_credential
from judging.models import Credential, Member, Study
from judging.pages.addresses import own_page


class SignIn(LoginView):
    template_name = "judging/sign_in.html"

    def form_valid(self, form: Any) -> HttpResponse:
        # Whoever opened a link in this browser before may be someone else.
        self.request.session.flush()
        return super().form_valid(form)


def present_member(request: HttpRequest, study: Study) -> Member | None:
    try:
        return member_of(request, study.slug)
    except (SignInNeeded, Http404):
        return None


def displaces_researcher(current: Member | None, arriving: Member | None) -> bool:
    """A judge at a researcher's browser must not inherit the rankings; nor should a click sign one out."""
    return current is not None and current != arriving and current.researches


def hold_link(request: HttpRequest, credential: Credential, current: Member | None) -> None:
    """From now on this browser is the link's member in their study, in place of `current`."""
    if displaces_researcher(current, credential.member):
        auth.logout(request)
    held = Credential.objects.filter(id__in=request.session.get(LINKS, []))
    others = list(held.exclude(member__study=credential.member.study_id).values_list("id", flat=True))
    request.session.cycle_key()
    request.session[LINKS] = [*others, credential.id]


def dead_link(request: HttpRequest) -> HttpResponse:
    return render(request, "judging/dead_link.html", status=404)


def join(request: HttpRequest, secret: str) -> HttpResponse:
    credential = find_credential(secret, Credential.Kind.LINK)
    if credential is None:
        return dead_link(request)
    invited = credential.member
    current = present_member(request, invited.study)
    if displaces_researcher(current, invited) and request.method != "POST":
        return render(request, "judging/switch.html", {"current": current, "invited": invited})
    hold_link(request, credential, current)
    if request.user.is_authenticated:
        attach(request.user, [invited])
    return redirect("study" if invited.researches else "judge", invited.study.slug)


def owner_link(request: HttpRequest, token: str) -> HttpResponse:
    owner = owner_for(token)
    if owner is None:
        return render(request, "judging/dead_link.html", {"owner": True}, status=404)
    request.session.flush()
    auth.login(request, owner)
    return redirect(own_page(request.GET.get("next", "")) or "studies")


class AccountForm(UserCreationForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].help_text = ""
        self.fields["password1"].help_text = "At least 10 characters."
        self.fields["password2"].help_text = ""

    def clean_username(self) -> str:
        name = self.cleaned_data["username"]
        if User.objects.filter(username__iexact=name).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("That name is taken.")
        return name


def account(request: HttpRequest) -> HttpResponse:
    """Set a password. For a researcher who came by link, this creates their account."""
    user = request.user if request.user.is_authenticated else None
    # An account that a token made would outlast its expiry and revocation.
    linked = linked_members(request) if bearer_token(request) is None else []
    if user is None and not any(member.researches and member.user_id is None for member in linked):
        raise SignInNeeded
    form = AccountForm(request.POST or None, instance=user)
    if form.is_valid():
        saved = form.save()
        attach(saved, linked)
        if user is None:
            auth.login(request, saved)
        else:
            auth.update_session_auth_hash(request, saved)
        messages.success(request, f"You can now sign in as {saved.username} with that password.")
        return redirect("studies")
    return render(request, "judging/account.html", {"form": form})
