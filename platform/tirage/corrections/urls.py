from django.urls import path

from tirage.corrections.views import reports, versions

urlpatterns = [
    path("exercises/<int:item_id>/versions/", versions.item_versions, name="item-versions"),
    path("regrades/<int:regrade_id>/", versions.regrade, name="regrade"),
    path("answers/<int:work_id>/report/", reports.report_problem, name="report-problem"),
    path("courses/<int:course_id>/reports/", reports.reports, name="reports"),
    path("reports/<int:report_id>/", reports.report, name="report"),
    path(
        "courses/<int:course_id>/replies/<int:notice_id>/",
        reports.dismiss,
        {"kind": "reply"},
        "dismiss-reply",
    ),
    path(
        "courses/<int:course_id>/notices/<int:notice_id>/",
        reports.dismiss,
        {"kind": "regrade"},
        "dismiss-notice",
    ),
]
