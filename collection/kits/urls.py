from django.urls import path

from collection.kits import views

urlpatterns = [
    path("kits/", views.kits, name="kits"),
    path("kits/new/", views.new_kit, name="new_kit"),
    path("kits/<int:pk>/", views.kit, name="kit"),
    path("kits/<int:pk>/pdf/", views.kit_pdf, name="kit_pdf"),
    path("kits/<int:pk>/due/", views.change_due_date, name="kit_due"),
    path("kits/<int:pk>/cancel/", views.cancel_kit, name="cancel_kit"),
]
