import django.db.models.deletion
from django.db import migrations, models

import annotation.releases.models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0002_sign_in_pay_and_queues"),
        ("kits", "0002_kinds_rates_and_spares"),
        ("releases", "0001_initial"),
        ("truth", "0002_drafts_and_verification"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="releasefile",
            name="one_file_a_path",
        ),
        migrations.RemoveConstraint(
            model_name="releasepage",
            name="a_page_once_a_release",
        ),
        migrations.AddField(
            model_name="release",
            name="delivery",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="release",
            name="facts",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="release",
            name="formats",
            field=models.JSONField(default=annotation.releases.models.only_madcat),
        ),
        migrations.AddField(
            model_name="release",
            name="holds_back_eval",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="release",
            name="left_out",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="release",
            name="reason",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="release",
            name="replaces",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="successor", to="releases.release"
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="use",
            field=models.CharField(
                choices=[
                    ("research", "Research and teaching"),
                    ("commercial", "Commercial products"),
                    ("public", "Open publication"),
                ],
                default="research",
                max_length=12,
                verbose_name="use",
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="with_baselines",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="releasefile",
            name="crc",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="releasefile",
            name="format",
            field=models.CharField(default="madcat", max_length=12),
        ),
        migrations.AddField(
            model_name="releasefile",
            name="offset",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="releasefile",
            name="page",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="files", to="releases.releasepage"
            ),
        ),
        migrations.AddField(
            model_name="releasefile",
            name="sha256",
            field=models.CharField(default="", max_length=64),
        ),
        migrations.AddField(
            model_name="releasefile",
            name="size",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="releasepage",
            name="elsewhere",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="releasepage",
            name="key",
            field=models.CharField(db_index=True, default="", max_length=64),
        ),
        migrations.AddField(
            model_name="releasepage",
            name="metadata",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="releasepage",
            name="name",
            field=models.CharField(default="", max_length=150),
        ),
        migrations.AddField(
            model_name="releasepage",
            name="summary",
            field=models.JSONField(null=True),
        ),
        migrations.AlterField(
            model_name="release",
            name="state",
            field=models.CharField(
                choices=[
                    ("building", "Being built"),
                    ("ready", "Ready"),
                    ("failed", "Failed"),
                    ("withdrawn", "Withdrawn"),
                ],
                default="building",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="releasefile",
            name="path",
            field=models.CharField(max_length=250),
        ),
        migrations.AlterField(
            model_name="releasefile",
            name="release",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="files", to="releases.release"
            ),
        ),
        migrations.AlterField(
            model_name="releasepage",
            name="registration",
            field=models.JSONField(null=True),
        ),
        migrations.AlterField(
            model_name="releasepage",
            name="version",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="truth.version"
            ),
        ),
        migrations.AddConstraint(
            model_name="releasefile",
            constraint=models.UniqueConstraint(fields=("release", "format", "path"), name="one_file_a_path"),
        ),
    ]
