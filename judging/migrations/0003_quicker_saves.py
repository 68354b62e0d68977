import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0002_teams_and_remarks"),
    ]

    operations = [
        migrations.AddField(
            model_name="grid",
            name="abandoned",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="grid",
            name="unmarked",
            field=models.SmallIntegerField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="judgement",
            name="document",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="judgements",
                to="judging.document",
            ),
        ),
        migrations.AlterField(
            model_name="judgement",
            name="grid",
            field=models.ForeignKey(
                blank=True,
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="judgements",
                to="judging.grid",
            ),
        ),
        migrations.AlterField(
            model_name="judgement",
            name="member",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="judgements",
                to="judging.member",
            ),
        ),
        migrations.AlterField(
            model_name="judgement",
            name="query",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="judgements",
                to="judging.query",
            ),
        ),
        migrations.AlterField(
            model_name="judgement",
            name="question",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="judgements",
                to="judging.question",
            ),
        ),
    ]
