from django.urls import path

from collection.scribes import views

urlpatterns = [
    path("join/<slug:invitation>/", views.join, name="join"),
    path("scribes/", views.scribes, name="scribes"),
    path("scribes/new/", views.new_scribe, name="new_scribe"),
    path("scribes/<int:pk>/", views.change_scribe, name="scribe"),
]
