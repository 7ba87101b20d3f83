import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0001_initial"),
        ("core", "0002_sign_in_pay_and_queues"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="careful_share",
            field=models.PositiveSmallIntegerField(
                default=0,
                validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)],
                verbose_name="careful writing, %",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="days_to_write",
            field=models.PositiveSmallIntegerField(
                default=14,
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(365)],
                verbose_name="days to write a kit",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="deadline",
            field=models.DateField(blank=True, null=True, verbose_name="deadline"),
        ),
        migrations.AddField(
            model_name="campaign",
            name="fast_share",
            field=models.PositiveSmallIntegerField(
                default=0,
                validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)],
                verbose_name="fast writing, %",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="form",
            field=models.CharField(
                choices=[
                    ("prompt", "A prompt and a writing sheet"),
                    ("paragraphs", "Four pages: details, paragraphs and free writing"),
                    ("strips", "Seven strips, each under its printed line"),
                ],
                default="prompt",
                max_length=12,
                verbose_name="form",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="least_dpi",
            field=models.PositiveSmallIntegerField(
                default=300,
                validators=[
                    django.core.validators.MinValueValidator(100),
                    django.core.validators.MaxValueValidator(1200),
                ],
                verbose_name="resolution to ask for, dpi",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="licence",
            field=models.TextField(blank=True, max_length=50000, verbose_name="licence of the releases"),
        ),
        migrations.AddField(
            model_name="campaign",
            name="lined_share",
            field=models.PositiveSmallIntegerField(
                default=0,
                validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)],
                verbose_name="lined paper, %",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="needs_screening",
            field=models.BooleanField(default=False, verbose_name="scribes must pass screening"),
        ),
        migrations.AddField(
            model_name="campaign",
            name="open_kits",
            field=models.PositiveSmallIntegerField(
                default=10,
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100)],
                verbose_name="kits that a scribe may hold at once",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="pages_per_kit",
            field=models.PositiveSmallIntegerField(
                default=5,
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100)],
                verbose_name="pages a kit",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="pencil_share",
            field=models.PositiveSmallIntegerField(
                default=0,
                validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)],
                verbose_name="pencil, %",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="preset",
            field=models.CharField(
                blank=True,
                choices=[
                    ("madcat", "MADCAT: several scribes copy each page, line for line"),
                    ("khatt", "KHATT: each scribe fills in one form of four pages"),
                    ("altecondb", "AltecOnDB: strips of text chosen for coverage, for digital pens"),
                ],
                max_length=12,
                verbose_name="preset",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="return_after",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="Leave it empty to return them only by hand.",
                null=True,
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(365)],
                verbose_name="days overdue before pages return to the pool",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="sample_share",
            field=models.PositiveSmallIntegerField(
                default=10,
                validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(100)],
                verbose_name="pages in the sample, %",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="split_by",
            field=models.CharField(
                choices=[
                    ("text", "By text: each text has its partition"),
                    ("writer", "By writer, balanced over their traits"),
                ],
                default="text",
                max_length=8,
                verbose_name="split",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="targets",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="campaign",
            name="tokens_per_page",
            field=models.PositiveSmallIntegerField(
                blank=True,
                null=True,
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(400)],
                verbose_name="words a page, at most",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="verification",
            field=models.CharField(
                choices=[
                    ("none", "None"),
                    ("sample", "A sample of the pages"),
                    ("doubtful", "Doubtful words only"),
                    ("double", "Two full passes, by different people"),
                ],
                default="none",
                max_length=10,
                verbose_name="verification",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="waits_for_validation",
            field=models.BooleanField(default=False, verbose_name="no new kit until the last pages are reviewed"),
        ),
        migrations.AddField(
            model_name="document",
            name="frozen",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="document",
            name="genre",
            field=models.CharField(blank=True, max_length=100, verbose_name="genre"),
        ),
        migrations.AddField(
            model_name="document",
            name="kind",
            field=models.CharField(
                choices=[
                    ("text", "Text to copy"),
                    ("shared", "Fixed paragraph, which every scribe copies"),
                    ("task", "Task for free writing"),
                    ("grid", "Isolated letters and digits"),
                    ("sample", "Sample page for screening"),
                    ("personal", "Page of personal details"),
                ],
                default="text",
                max_length=10,
                verbose_name="kind",
            ),
        ),
        migrations.AddField(
            model_name="document",
            name="licence",
            field=models.CharField(blank=True, max_length=500, verbose_name="licence"),
        ),
        migrations.AddField(
            model_name="document",
            name="source",
            field=models.CharField(blank=True, max_length=500, verbose_name="source"),
        ),
        migrations.AddField(
            model_name="document",
            name="topic",
            field=models.CharField(blank=True, max_length=100, verbose_name="topic"),
        ),
        migrations.AlterField(
            model_name="document",
            name="original",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="core.storedfile"
            ),
        ),
        migrations.AlterField(
            model_name="document",
            name="partition",
            field=models.CharField(
                choices=[("train", "Train"), ("dev", "Dev"), ("eval", "Eval")],
                default="train",
                help_text="Which split of the release its pages go to. It is fixed once a page is in a kit.",
                max_length=5,
                verbose_name="partition",
            ),
        ),
        migrations.CreateModel(
            name="Sentence",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("translation", models.TextField(blank=True)),
                ("fingerprint", models.BigIntegerField(db_index=True, null=True)),
                (
                    "dropped",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("by_hand", "Dropped"),
                            ("repeated", "Repeats other text"),
                            ("unprintable", "No font has one of its characters"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sentences", to="campaigns.document"
                    ),
                ),
            ],
            options={
                "ordering": ["document_id", "position"],
            },
        ),
        migrations.CreateModel(
            name="TextImport",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("reading", "Being read"),
                            ("previewed", "To confirm"),
                            ("saving", "Being saved"),
                            ("saved", "Saved"),
                            ("failed", "Failed"),
                        ],
                        default="reading",
                        max_length=10,
                    ),
                ),
                ("options", models.JSONField()),
                ("preview", models.JSONField(null=True)),
                ("saved_count", models.PositiveIntegerField(default=0)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="imports", to="campaigns.campaign"
                    ),
                ),
                (
                    "sources",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="core.storedfile"
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="ImportFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("role", models.CharField(max_length=12)),
                ("name", models.CharField(max_length=255)),
                (
                    "stored",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="core.storedfile"
                    ),
                ),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="campaigns.textimport"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="document",
            name="batch",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="documents",
                to="campaigns.textimport",
            ),
        ),
        migrations.CreateModel(
            name="Quota",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "partition",
                    models.CharField(choices=[("train", "Train"), ("dev", "Dev"), ("eval", "Eval")], max_length=5),
                ),
                (
                    "pages",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                        verbose_name="prompt pages",
                    ),
                ),
                (
                    "tokens_per_page",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(400),
                        ],
                        verbose_name="words a page, at most",
                    ),
                ),
                (
                    "scribes_per_page",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5000),
                        ],
                        verbose_name="scribes a page",
                    ),
                ),
                (
                    "scribes",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="scribes",
                    ),
                ),
                (
                    "unexposed",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="of them unexposed",
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="quotas", to="campaigns.campaign"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("campaign", "partition"), name="one_quota_a_partition")
                ],
            },
        ),
    ]
