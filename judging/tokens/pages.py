from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from engines.refusal import Refusal
from judging.access import bearer_token, researcher_of
from judging.members import MAX_DAYS
from judging.pages.rendering import page_of, showing_refusal, study_page
from judging.tokens.issuing import TOKEN_DAYS, create_token, revoke_token, token_expiry, tokens_of


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=100)
    days = forms.IntegerField(label="Expires in days", min_value=1, max_value=MAX_DAYS, initial=TOKEN_DAYS)


def tokens(request: HttpRequest, slug: str) -> HttpResponse:
    member = researcher_of(request, slug)
    form, secret = TokenForm(request.POST or None), ""
    if form.is_valid():
        with showing_refusal(request):
            if bearer_token(request) is not None:  # its successor would outlast its expiry and revocation
                raise Refusal("A token cannot make another. Sign in first.")
            expires_at = token_expiry(form.cleaned_data["days"])
            secret = create_token(member, name=form.cleaned_data["name"], expires_at=expires_at, by=member)
            form = TokenForm()
    page = page_of(request, tokens_of(member.study, managed_by=member), 50)
    return study_page(
        request, member, "judging/tokens/list.html", "settings", form=form, secret=secret, page=page
    )


@require_POST
def revoke(request: HttpRequest, slug: str, token_id: int) -> HttpResponse:
    member = researcher_of(request, slug)
    token = get_object_or_404(tokens_of(member.study, managed_by=member), id=token_id)
    revoke_token(token, by=member)
    messages.success(request, f"Revoked {token.name or 'the token'}. Scripts that send it are now refused.")
    return redirect("tokens", slug)
