import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0002_plans_imports_and_sentences"),
        ("scribes", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="identity",
            name="age",
            field=models.PositiveSmallIntegerField(
                blank=True,
                null=True,
                validators=[django.core.validators.MinValueValidator(4), django.core.validators.MaxValueValidator(120)],
                verbose_name="age",
            ),
        ),
        migrations.AddField(
            model_name="identity",
            name="answers",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="identity",
            name="gender",
            field=models.CharField(
                blank=True, choices=[("female", "Female"), ("male", "Male")], max_length=6, verbose_name="gender"
            ),
        ),
        migrations.AddField(
            model_name="identity",
            name="guardian",
            field=models.CharField(blank=True, max_length=200, verbose_name="guardian's full name"),
        ),
        migrations.AddField(
            model_name="identity",
            name="language",
            field=models.CharField(blank=True, max_length=10),
        ),
        migrations.AddField(
            model_name="identity",
            name="remarks",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="scribe",
            name="screening",
            field=models.CharField(
                choices=[("none", "Not screened"), ("passed", "Passed"), ("failed", "Not passed")],
                default="none",
                max_length=6,
                verbose_name="screening",
            ),
        ),
        migrations.AddField(
            model_name="scribe",
            name="state",
            field=models.CharField(
                choices=[
                    ("active", "Active"),
                    ("suspended", "Suspended"),
                    ("stopped", "Stopped"),
                    ("removed", "Removed"),
                    ("erasing", "Asks to be erased"),
                    ("erased", "Erased"),
                ],
                default="active",
                max_length=10,
                verbose_name="state",
            ),
        ),
        migrations.CreateModel(
            name="ConsentForm",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("uses", models.JSONField()),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="consent_forms",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "ordering": ["campaign_id", "version"],
            },
        ),
        migrations.CreateModel(
            name="Consent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uses", models.JSONField()),
                ("by_guardian", models.BooleanField()),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "recorded_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "scribe",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="consents", to="scribes.scribe"
                    ),
                ),
                (
                    "form",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="consents", to="scribes.consentform"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Duplicate",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "other",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="scribes.scribe"
                    ),
                ),
                (
                    "scribe",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="duplicates", to="scribes.scribe"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.CharField(max_length=200, verbose_name="question")),
                ("choices", models.JSONField(default=list)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="questions", to="campaigns.campaign"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddConstraint(
            model_name="consentform",
            constraint=models.UniqueConstraint(fields=("campaign", "version"), name="one_form_a_version"),
        ),
        migrations.AddConstraint(
            model_name="duplicate",
            constraint=models.UniqueConstraint(fields=("scribe", "other"), name="one_flag_a_pair"),
        ),
    ]
