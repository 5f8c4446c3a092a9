from django.urls import path

from tirage.operations import probes, views

urlpatterns = [
    path("health/", probes.health, name="health"),
    path("ready/", probes.ready, name="ready"),
    path("metrics/", probes.metrics, name="metrics"),
    path("account/data/", views.download_own_data, name="own-data"),
    path("administration/people/<int:user_id>/erase/", views.erase_person, name="erase-person"),
    path("administration/courses/", views.all_courses, name="all-courses"),
    path("administration/courses/<int:course_id>/erase/", views.erase_course, name="erase-course"),
]
