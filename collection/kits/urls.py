from django.urls import path

from collection.kits import actions, views

urlpatterns = [
    path("kits/", views.kits, name="kits"),
    path("kits/new/", views.new_kit, name="new_kit"),
    path("kits/<int:pk>/", views.kit, name="kit"),
    path("kits/<int:pk>/pdf/", views.kit_pdf, name="kit_pdf"),
    path("kits/<int:pk>/due/", views.change_due_date, name="kit_due"),
    path("kits/<int:pk>/cancel/", views.cancel_kit, name="cancel_kit"),
    path("kits/pdf/", views.kits_pdf, name="kits_pdf"),
    path("kits/assign-site/", views.assign_site, name="assign_site"),
    actions.DECLINE.page("assignments"),
    actions.REPRINT.page("assignments"),
    path("spare-sheets/", views.spares, name="spares"),
    path("spare-sheets/pdf/", views.spares_pdf, name="spares_pdf"),
    actions.SPARES.page("spare-sheets"),
    path("campaigns/<int:pk>/plan/", views.plan, name="plan"),
    actions.HOLD_OUT.page("campaigns"),
    actions.TARGETS.page("campaigns"),
    *(action.page("scribes") for action in (actions.STOP, actions.REMOVE, actions.ASK_ERASURE)),
]
