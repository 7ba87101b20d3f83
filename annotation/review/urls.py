from django.urls import path

from annotation.review import views

urlpatterns = [
    path("review/", views.next_page, name="review"),
    path("pages/<int:pk>/", views.capture, name="capture"),
    path("pages/<int:pk>/reopen/", views.reopen, name="reopen"),
]
