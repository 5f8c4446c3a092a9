from django.urls import path

from tirage.api import views

urlpatterns = [
    path("account/tokens/", views.own_tokens, name="api-tokens"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-api-token"),
    path("api/openapi.json", views.description, name="api-description"),
    path("api/<path:path>", views.door, name="api"),
]
