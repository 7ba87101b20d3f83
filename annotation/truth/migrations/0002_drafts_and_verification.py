import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0002_plans_imports_and_sentences"),
        ("core", "0002_sign_in_pay_and_queues"),
        ("intake", "0002_ink_checks_and_transfers"),
        ("truth", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Adaptation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("training", "Training"),
                            ("in_use", "In use"),
                            ("no_better", "No better, so not used"),
                            ("retired", "No longer used"),
                            ("failed", "Failed"),
                        ],
                        default="training",
                        max_length=10,
                    ),
                ),
                ("line_count", models.PositiveIntegerField(default=0)),
                ("tested_words", models.PositiveIntegerField(default=0)),
                ("before", models.FloatField(null=True)),
                ("after", models.FloatField(null=True)),
                ("reason", models.JSONField(null=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("step", models.PositiveIntegerField()),
                ("content", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Given",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
            ],
        ),
        migrations.CreateModel(
            name="Sample",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("word", models.CharField(max_length=60)),
                ("line", models.CharField(max_length=60)),
                ("row", models.PositiveIntegerField(null=True)),
                ("text", models.CharField(max_length=100)),
                ("status", models.CharField(max_length=10)),
                ("trusted", models.BooleanField()),
                ("box", models.JSONField()),
                ("bits", models.BinaryField()),
                ("shapes", models.TextField()),
                ("cuts", models.JSONField()),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Truth",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("basis", models.CharField(blank=True, max_length=64)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Not verified"),
                            ("waiting", "To verify"),
                            ("second", "To verify again"),
                            ("verified", "Verified"),
                        ],
                        db_index=True,
                        default="open",
                        max_length=10,
                        verbose_name="state",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="version",
            name="corrections",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="version",
            name="origin",
            field=models.CharField(
                choices=[
                    ("saved", "Saved"),
                    ("pass", "Verified"),
                    ("set_aside", "Set aside in a conflict"),
                    ("restored", "Restored"),
                    ("imported", "Imported"),
                ],
                default="saved",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="version",
            name="second_pass",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="version",
            name="word_count",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddIndex(
            model_name="version",
            index=models.Index(
                fields=["author", "capture", "origin", "second_pass", "seconds", "word_count", "corrections"],
                name="truth_versi_author__daaffc_idx",
            ),
        ),
        migrations.AddField(
            model_name="adaptation",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="adaptations", to="campaigns.campaign"
            ),
        ),
        migrations.AddField(
            model_name="adaptation",
            name="file",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="core.storedfile"
            ),
        ),
        migrations.AddField(
            model_name="adaptation",
            name="learned",
            field=models.ManyToManyField(related_name="+", to="intake.capture"),
        ),
        migrations.AddField(
            model_name="draft",
            name="author",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="draft",
            name="base",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="truth.version"),
        ),
        migrations.AddField(
            model_name="draft",
            name="capture",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="drafts", to="intake.capture"
            ),
        ),
        migrations.AddField(
            model_name="given",
            name="file",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="intake.uploadedfile"
            ),
        ),
        migrations.AddField(
            model_name="given",
            name="truth",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="core.storedfile"
            ),
        ),
        migrations.AddField(
            model_name="sample",
            name="campaign",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="campaigns.campaign"
            ),
        ),
        migrations.AddField(
            model_name="sample",
            name="capture",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="samples", to="intake.capture"
            ),
        ),
        migrations.AddField(
            model_name="truth",
            name="capture",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="truth", to="intake.capture"
            ),
        ),
        migrations.AddField(
            model_name="truth",
            name="first_pass_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="truth",
            name="surface",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="core.storedfile"
            ),
        ),
        migrations.AddConstraint(
            model_name="draft",
            constraint=models.UniqueConstraint(fields=("capture", "author"), name="one_draft_a_person"),
        ),
        migrations.AddIndex(
            model_name="sample",
            index=models.Index(fields=["campaign", "text"], name="truth_sampl_campaig_bd800a_idx"),
        ),
    ]
