from django.urls import path

from annotation.releases import views

urlpatterns = [
    path("releases/", views.releases, name="releases"),
    path("releases/<int:pk>/download/", views.download, name="download_release"),
]
