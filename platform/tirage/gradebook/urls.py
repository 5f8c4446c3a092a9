from django.urls import path

from tirage.gradebook.views import book, columns, exporting, files, log, marking, results

urlpatterns = [
    path("courses/<int:course_id>/grades/", book.my_grades, name="own-grades"),
    path("courses/<int:course_id>/gradebook/", book.gradebook, name="gradebook"),
    path("courses/<int:course_id>/gradebook/csv/", exporting.gradebook_csv, name="gradebook-csv"),
    path("courses/<int:course_id>/gradebook/exports/", exporting.exports, name="grade-exports"),
    path("courses/<int:course_id>/gradebook/fill/", files.fill_file, name="fill-file"),
    path("courses/<int:course_id>/gradebook/scheme/", columns.edit_scheme, name="grade-scheme"),
    path("courses/<int:course_id>/gradebook/columns/new/", columns.new_column, name="new-column"),
    path("people/<int:place_id>/grades/", book.student_grades, name="student-grades"),
    path("columns/<int:column_id>/", columns.outside_marks, name="outside-marks"),
    path("columns/<int:column_id>/edit/", columns.edit_column, name="edit-column"),
    path("columns/<int:column_id>/import/", files.import_marks, name="import-marks"),
    path("courses/<int:course_id>/gradebook/log/", log.course_log, name="course-log"),
    path("sets/<int:set_id>/results/", results.set_results, name="set-results"),
    path("sets/<int:set_id>/students/<int:place_id>/override/", marking.override, name="override"),
    path(
        "sets/<int:set_id>/students/<int:place_id>/overrides/<int:override_id>/withdraw/",
        marking.withdraw_override,
        name="withdraw-override",
    ),
    path("exercises/<int:item_id>/written/<slug:part>/", marking.next_written, name="next-written"),
    path("attempts/<int:submission_id>/written/<slug:part>/", marking.mark_written, name="mark-written"),
]
