from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import path
from django.views.i18n import set_language

from collection.core import own_account, views

urlpatterns = [
    path("healthz", views.health, name="health"),
    path("login/", own_account.sign_in, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("setup/", own_account.setup, name="setup"),
    path("password/", own_account.change_password, name="password"),
    path("account/", own_account.own_account, name="own_account"),
    path("account/second-factor/", own_account.second_factor, name="second_factor"),
    path("tokens/<int:pk>/revoke/", own_account.revoke_token, name="revoke_token"),
    path("sites/", views.sites, name="sites"),
    path("sites/new/", views.new_site, name="new_site"),
    path("sites/<int:pk>/renew-invitation/", views.renew_invitation, name="renew_invitation"),
    views.SET_RATE.page("sites"),
    path("accounts/", views.staff, name="accounts"),
    path("accounts/new/", views.new_account, name="new_account"),
    path("accounts/<int:pk>/", views.change_account, name="account"),
    path("jobs/", views.job_list, name="jobs"),
    path("jobs/<int:pk>/retry/", views.retry_job, name="retry_job"),
    path("audit/", views.audit_trail, name="audit"),
]
