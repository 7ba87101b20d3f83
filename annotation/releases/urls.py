from django.urls import path

from annotation.releases import views

urlpatterns = [
    path("releases/", views.releases, name="releases"),
    path("releases/<int:pk>/download/", views.download, name="download_release"),
    path("releases/<int:pk>/", views.release, name="release"),
    path("releases/<int:pk>/data-sheet/", views.data_sheet, name="data_sheet"),
]
