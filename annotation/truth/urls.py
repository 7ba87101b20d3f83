from django.urls import path

from annotation.truth import actions, views

urlpatterns = [
    path("drafts/", views.drafts, name="drafts"),
    path("pages/<int:pk>/versions/", views.versions, name="versions"),
    path("versions/<int:pk>/file/", views.download, name="version_file"),
    actions.RESTORE.page("versions"),
    actions.UNVERIFY.page("pages"),
    actions.IMPORT.page("pages"),
    actions.ADAPT.page("campaigns"),
    actions.CORPUS.page("campaigns"),
]
