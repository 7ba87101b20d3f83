from django.urls import path

from collection.campaigns import actions, views

urlpatterns = [
    path("campaigns/", views.campaigns, name="campaigns"),
    path("campaigns/new/", views.new_campaign, name="new_campaign"),
    path("campaigns/<int:pk>/texts/", views.documents, name="documents"),
    path("campaigns/<int:pk>/texts/new/", views.new_document, name="new_document"),
    *(action.page("campaigns") for action in (actions.SETTINGS, actions.IMPORT, actions.PARAGRAPH)),
    path("text-imports/<int:pk>/", views.text_import, name="text_import"),
    actions.CONFIRM.page("text-imports"),
    path("texts/<int:pk>/", views.document, name="document"),
    path("texts/<int:pk>/sentences/", views.sentences, name="sentences"),
    path("texts/<int:pk>/remove/", views.remove_document, name="remove_document"),
    actions.DETAILS.page("texts"),
    path("sentences/<int:pk>/", views.change_sentence, name="sentence"),
]
