import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import judging.models.studies


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Reference",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sha256", models.CharField(max_length=64)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Remark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reasons", models.JSONField(default=list)),
                ("note", models.TextField(blank=True)),
                ("flagged", models.BooleanField(default=False)),
                ("revision", models.BigIntegerField()),
                ("made_at", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="grid",
            name="checks",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="grid",
            name="scored_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="grid",
            name="seconds",
            field=models.FloatField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="member",
            name="completed_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="member",
            name="consented_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="member",
            name="participant",
            field=models.CharField(blank=True, default="", max_length=100),
        ),
        migrations.AddField(
            model_name="member",
            name="qualified",
            field=models.BooleanField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="query",
            name="practice",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="study",
            name="gold_per_grid",
            field=models.PositiveSmallIntegerField(default=5),
        ),
        migrations.AddField(
            model_name="study",
            name="look_alike",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="study",
            name="overlap_percent",
            field=models.PositiveSmallIntegerField(default=100),
        ),
        migrations.AddField(
            model_name="study",
            name="pass_percent",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="study",
            name="reasons",
            field=models.JSONField(blank=True, default=judging.models.studies.usual_reasons),
        ),
        migrations.AddField(
            model_name="study",
            name="top_first",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="grid",
            name="purpose",
            field=models.CharField(
                choices=[
                    ("judging", "Judging"),
                    ("practice", "Practice"),
                    ("adjudication", "Adjudication"),
                    ("gold", "Gold"),
                ],
                default="judging",
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="judgement",
            name="purpose",
            field=models.CharField(
                choices=[
                    ("judging", "Judging"),
                    ("practice", "Practice"),
                    ("adjudication", "Adjudication"),
                    ("gold", "Gold"),
                ],
                db_default="judging",
                max_length=16,
            ),
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(choices=[("open", "Open"), ("crowd", "Crowd")], max_length=8)),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("expires_at", models.DateTimeField()),
                ("revoked", models.BooleanField(default=False)),
                ("places", models.PositiveIntegerField(blank=True, null=True)),
                ("consent", models.TextField(blank=True)),
                ("quota", models.PositiveIntegerField(blank=True, null=True)),
                ("completion_code", models.CharField(blank=True, max_length=100)),
                ("screen_out_code", models.CharField(blank=True, max_length=100)),
                ("completion_url", models.CharField(blank=True, max_length=500)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="judging.study",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="member",
            name="invitation",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="members",
                to="judging.invitation",
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(
                condition=models.Q(("participant", ""), _negated=True),
                fields=("study", "participant"),
                name="one_per_participant",
            ),
        ),
        migrations.AddField(
            model_name="reference",
            name="query",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="references",
                to="judging.query",
            ),
        ),
        migrations.AddField(
            model_name="remark",
            name="document",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="remarks", to="judging.document"
            ),
        ),
        migrations.AddField(
            model_name="remark",
            name="grid",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="remarks",
                to="judging.grid",
            ),
        ),
        migrations.AddConstraint(
            model_name="reference",
            constraint=models.UniqueConstraint(fields=("query", "sha256"), name="one_reference_per_picture"),
        ),
        migrations.AddIndex(
            model_name="remark",
            index=models.Index(
                condition=models.Q(("flagged", True)), fields=["document"], name="flagged_tiles"
            ),
        ),
        migrations.AddConstraint(
            model_name="remark",
            constraint=models.UniqueConstraint(fields=("grid", "document"), name="one_remark_per_tile"),
        ),
    ]
