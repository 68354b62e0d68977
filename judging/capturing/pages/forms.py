from typing import Any

from django import forms

from engines.services.adapter import Adapter, Setting
from judging.capturing.runs import MAX_DEPTH
from judging.capturing.schedule import UNITS
from judging.models import Connection

PREFIX = "setting-"
LONGEST = 20_000
NOT_TYPED = {("collection", "list"), ("collection", "seal")}  # an upload sets them


class SecretLines(forms.Textarea):
    def format_value(self, value: Any) -> None:
        return None


class EngineForm(forms.Form):
    """Only collects what was typed: the checks are those that commands and the API go through too."""

    def __init__(self, data: Any, adapter: Adapter, stored: Connection | None = None) -> None:
        super().__init__(data, use_required_attribute=False)
        self.adapter = adapter
        if stored is None:
            self.fields["name"] = forms.CharField(
                label="Name in this study",
                initial=adapter.title[:100],
                required=False,
                max_length=100,
                help_text="As it will appear in tables and charts.",
            )
        self.typed = [each for each in adapter.settings if (adapter.name, each.name) not in NOT_TYPED]
        for setting in self.typed:
            self.fields[PREFIX + setting.name] = _field(setting, stored)
        if stored and any(setting.name in stored.secrets for setting in self.typed):
            self.fields["forget_keys"] = forms.BooleanField(label="Forget the stored key", required=False)

    def values(self) -> dict[str, str]:
        return {
            setting.name: self.cleaned_data[PREFIX + setting.name].replace("\r\n", "\n")
            for setting in self.typed
        }

    @property
    def dropped_a_key(self) -> bool:
        return any(each.secret and self.data.get(PREFIX + each.name) for each in self.typed)


def _field(setting: Setting, stored: Connection | None) -> forms.Field:
    common: dict[str, Any] = {"label": setting.label, "help_text": setting.help, "required": False}
    plain = {"spellcheck": "false", "autocapitalize": "none"}
    if setting.secret:
        kept = stored is not None and setting.name in stored.secrets
        note = "One is stored: leave this blank to keep it." if kept else "It is never shown again."
        common["help_text"] = f"{setting.help} {note}".strip()
        hidden = SecretLines({"rows": 3, **plain}) if setting.long else forms.PasswordInput()
        hidden.attrs["autocomplete"] = "new-password"  # or a browser fills in the site's own password
        return forms.CharField(widget=hidden, max_length=LONGEST, **common)
    common["initial"] = stored.settings.get(setting.name, setting.default) if stored else setting.default
    if setting.choices:
        choices = setting.choices if setting.default or setting.required else ("", *setting.choices)
        return forms.ChoiceField(
            choices=[(each, each or "Not set") for each in dict.fromkeys(choices)], **common
        )
    widget = forms.Textarea({"rows": 5, **plain}) if setting.long else forms.TextInput(plain)
    return forms.CharField(widget=widget, max_length=LONGEST, **common)


class PlanForm(forms.Form):
    depth = forms.IntegerField(min_value=1, max_value=MAX_DEPTH)
    every = forms.IntegerField(min_value=1, required=False)
    unit = forms.ChoiceField(choices=[(unit, unit) for unit in reversed(UNITS)])

    def hours(self) -> int | None:
        every = self.cleaned_data["every"]
        return every and every * UNITS[self.cleaned_data["unit"]]
