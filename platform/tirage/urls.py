from django.urls import include, path

APPS = [
    "courses",
    "accounts",
    "gradebook",
    "authoring",
    "corrections",
    "handouts",
    "lms",
    "sso",
    "api",
    "operations",
]

urlpatterns = [path("", include(f"tirage.{app}.urls")) for app in APPS]

handler400 = "tirage.error_pages.bad_request"
handler403 = "tirage.error_pages.forbidden"
handler404 = "tirage.error_pages.not_found"
handler500 = "tirage.error_pages.server_error"
