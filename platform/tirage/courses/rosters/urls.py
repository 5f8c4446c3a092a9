from django.urls import path

from tirage.courses.rosters import views

urlpatterns = [path("courses/<int:course_id>/people/import/", views.import_roster, name="import-roster")]
