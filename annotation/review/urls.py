from django.urls import path

from annotation.review import actions, quality, views

urlpatterns = [
    path("review/", views.next_page, name="review"),
    path("verify/", views.next_to_verify, name="verify"),
    path("pages/<int:pk>/", views.capture, name="capture"),
    path("pages/<int:pk>/kit/", views.contact_sheet, name="contact_sheet"),
    path("pages/<int:pk>/edit/", views.editor, name="editor"),
    path("pages/<int:pk>/reopen/", views.reopen, name="reopen"),
    path("galleries/", quality.gallery, name="gallery"),
    path("spots/", quality.audit_words, name="audit_words"),
    path("spots/<int:pk>/", quality.spot, name="spot"),
    path("campaigns/<int:pk>/quality/", quality.quality, name="quality"),
    actions.DRAW.page("campaigns"),
]
