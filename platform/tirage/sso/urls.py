from django.urls import path

from tirage.sso import views

urlpatterns = [
    path("sso/", views.start, name="sso-start"),
    path("sso/callback/", views.come_back, name="sso-return"),
    path("account/sso/", views.connection, name="sso-connection"),
]
