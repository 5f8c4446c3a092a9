from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from tirage.accounts import admin_views, views
from tirage.accounts.forms import SignInForm

sign_in = LoginView.as_view(template_name="accounts/sign_in.html", authentication_form=SignInForm)

urlpatterns = [
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("forgotten/", views.forgotten_password, name="forgotten-password"),
    path("link/staff/<token>/", views.staff_invitation, name="staff-invitation"),
    path("link/password/<token>/", views.reset_password, name="reset-password"),
    path("link/demo/<token>/", views.demo_sign_in, name="demo-sign-in"),
    path("account/", views.account, name="account"),
    path("account/password/", views.change_password, name="change-password"),
    path("language/", views.choose_language, name="choose-language"),
    path("administration/", admin_views.administration, name="administration"),
    path("administration/people/<int:user_id>/", admin_views.manage_user, name="manage-user"),
]
