from django.urls import path

from tirage.lms.views import course, launch, picker, platforms, welcome

urlpatterns = [
    # Platforms hold these three addresses letter for letter, and follow no redirect to a closing slash.
    path("lti/jwks", launch.keys, name="lti-keys"),
    path("lti/login", launch.login, name="lti-login"),
    path("lti/launch", launch.launch, name="lti-launch"),
    path("lti/enter/<slug:ticket>/", launch.enter, name="lti-enter"),
    path("lti/open/", launch.open_window, name="lti-open"),
    path("lti/pick/", picker.pick, name="lti-pick"),
    path("lti/account/", welcome.account, name="lti-account"),
    path("lti/set-up/", welcome.set_up, name="lti-set-up"),
    path("lti/platforms/", platforms.list_platforms, name="lti-platforms"),
    path("lti/platforms/new/<slug:kind>/", platforms.new_platform, name="lti-new-platform"),
    path("lti/platforms/<int:platform_id>/", platforms.edit_platform, name="lti-platform"),
    path("courses/<int:course_id>/settings/platform/", course.overview, name="lti-course"),
    path("courses/<int:course_id>/settings/platform/people/", course.people, name="lti-people"),
    path("courses/<int:course_id>/settings/platform/action/", course.act, name="lti-action"),
    path("courses/<int:course_id>/settings/platform/remove/", course.unlink, name="lti-unlink"),
]
