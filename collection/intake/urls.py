from django.urls import path

from collection.intake import views

urlpatterns = [
    path("uploads/", views.uploads, name="uploads"),
    path("uploads/<int:pk>/", views.upload, name="upload"),
    path("uploads/<int:pk>/match/", views.match_upload, name="match_upload"),
    path("assignments/<int:pk>/pad/", views.pad, name="pad"),
    path("triage/", views.next_in_triage, name="triage_queue"),
    path("pages/<int:pk>/undo/", views.undo, name="undo_triage"),
    path("pages/", views.captures, name="captures"),
    path("pages/<int:pk>/triage/", views.triage, name="triage"),
    path("pages/<int:pk>/discard/", views.discard, name="discard"),
    path("pages/<int:pk>/restore/", views.restore, name="restore"),
    path("pages/<int:pk>/detach/", views.detach, name="detach"),
    *(
        path(f"pages/<int:pk>/{which}/", views.picture, {"which": which}, name=which)
        for which in ("thumbnail", "preview", "image", "original")
    ),
]
