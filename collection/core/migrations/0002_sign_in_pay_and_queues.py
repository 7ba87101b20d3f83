import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Attempt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(db_index=True, max_length=64)),
                ("time", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Replay",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                ("digest", models.CharField(max_length=64)),
                ("status", models.PositiveSmallIntegerField(null=True)),
                ("body", models.TextField(blank=True)),
                ("created", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddField(
            model_name="job",
            name="slow",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="site",
            name="currency",
            field=models.CharField(blank=True, max_length=3),
        ),
        migrations.AddField(
            model_name="site",
            name="page_mills",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="storedfile",
            name="crc",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="storedfile",
            name="touched",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="user",
            name="code_step",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="user",
            name="email",
            field=models.EmailField(
                blank=True, help_text="Only for a forgotten password.", max_length=254, verbose_name="e-mail"
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="second_factor",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["kind", "subject_id"], name="core_job_kind_83a247_idx"),
        ),
        migrations.AddField(
            model_name="replay",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddConstraint(
            model_name="replay",
            constraint=models.UniqueConstraint(fields=("user", "key"), name="one_answer_a_key"),
        ),
    ]
