from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("releases", "0003_fill_in_releases")]

    operations = [
        migrations.AddConstraint(
            model_name="releasepage",
            constraint=models.UniqueConstraint(fields=("release", "name"), name="a_page_once_a_release"),
        ),
    ]
