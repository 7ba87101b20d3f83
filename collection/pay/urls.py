from django.urls import path

from collection.pay import actions, views

urlpatterns = [
    path("pay/", views.pay, name="pay"),
    path("ledger/", views.ledger, name="ledger"),
    path("ledger/<int:pk>/", views.receipt, name="pay_receipt"),
    actions.SPREADSHEET.page("spreadsheets"),
    path("spreadsheets/<int:pk>/", views.spreadsheet, name="spreadsheet"),
    path("spreadsheets/<int:pk>/download/", views.download, name="download_spreadsheet"),
    actions.RUN.page("pay-runs"),
    path("pay-runs/<int:pk>/", views.pay_run, name="pay_run"),
    path("pay-runs/<int:pk>/xlsx/", views.run_workbook, name="run_workbook"),
    actions.PENALISE.page("scribes"),
    actions.CORRECT.page("scribes"),
]
