from django.urls import path

from collection.scribes import actions, views

urlpatterns = [
    path("join/<slug:invitation>/", views.join, name="join"),
    path("scribes/", views.scribes, name="scribes"),
    path("scribes/new/", views.new_scribe, name="new_scribe"),
    path("scribes/<int:pk>/details/", views.change_scribe, name="scribe_details"),
    path("scribes/<int:pk>/consent/", views.sign, name="sign"),
    *(
        action.page("scribes")
        for action in (actions.IMPORT, actions.SCREEN, actions.SUSPEND, actions.REINSTATE, actions.TELL_APART)
    ),
    path("campaigns/<int:pk>/consent/", views.consent_forms, name="consent_forms"),
    actions.WRITE_CONSENT.page("campaigns"),
    actions.ADD_QUESTION.page("campaigns"),
    actions.REMOVE_QUESTION.page("questions"),
]
