from typing import Any

from django.db import migrations, models


def list_items(apps: Any, schema_editor: Any) -> None:
    for exercise_set in apps.get_model("courses", "ExerciseSet").objects.iterator():
        items = exercise_set.all_items.filter(removed=False).order_by("position", "pk")
        exercise_set.item_ids = list(items.values_list("pk", flat=True))
        exercise_set.save(update_fields=["item_ids"])


class Migration(migrations.Migration):
    dependencies = [("courses", "0001_initial")]

    operations = [
        migrations.AddField(model_name="exerciseset", name="item_ids", field=models.JSONField(default=list)),
        migrations.RunPython(list_items, migrations.RunPython.noop),
    ]
