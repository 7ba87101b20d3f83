from django.apps import AppConfig


class CoreConfig(AppConfig):
    name = "collection.core"

    def ready(self) -> None:
        from django.contrib.auth.signals import user_logged_in

        from collection.core.accounts import record_sign_in

        user_logged_in.connect(record_sign_in)
