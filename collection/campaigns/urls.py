from django.urls import path

from collection.campaigns import views

urlpatterns = [
    path("campaigns/", views.campaigns, name="campaigns"),
    path("campaigns/new/", views.new_campaign, name="new_campaign"),
    path("campaigns/<int:pk>/", views.campaign, name="campaign"),
    path("campaigns/<int:pk>/texts/new/", views.new_document, name="new_document"),
    path("texts/<int:pk>/", views.document, name="document"),
    path("texts/<int:pk>/remove/", views.remove_document, name="remove_document"),
]
