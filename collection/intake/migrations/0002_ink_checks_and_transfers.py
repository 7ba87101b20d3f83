import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0002_sign_in_pay_and_queues"),
        ("intake", "0001_initial"),
        ("kits", "0002_kinds_rates_and_spares"),
    ]

    operations = [
        migrations.CreateModel(
            name="Transfer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=255)),
                ("length", models.BigIntegerField()),
                ("fingerprint", models.CharField(blank=True, db_index=True, max_length=200)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="capture",
            name="one_capture_counts",
        ),
        migrations.AddField(
            model_name="capture",
            name="checks",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="capture",
            name="coded",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="kits.sheet"
            ),
        ),
        migrations.AddField(
            model_name="capture",
            name="corners",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="capture",
            name="likely",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="capture",
            name="medium",
            field=models.CharField(choices=[("scan", "Scan"), ("ink", "Digital ink")], default="scan", max_length=4),
        ),
        migrations.AddField(
            model_name="capture",
            name="part",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="uploadedfile",
            name="assignment",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="kits.assignment"
            ),
        ),
        migrations.AddField(
            model_name="uploadedfile",
            name="depth",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="uploadedfile",
            name="sha256",
            field=models.CharField(blank=True, db_index=True, max_length=64),
        ),
        migrations.AddField(
            model_name="uploadedfile",
            name="size",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddConstraint(
            model_name="capture",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "accepted")),
                fields=("assignment", "medium", "part"),
                name="one_capture_counts",
            ),
        ),
        migrations.AddField(
            model_name="transfer",
            name="file",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="intake.uploadedfile"
            ),
        ),
        migrations.AddField(
            model_name="transfer",
            name="upload",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="transfers", to="intake.upload"
            ),
        ),
    ]
