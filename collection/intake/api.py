from collections import defaultdict
from typing import Any

from django.http.response import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from collection.core.access import Role, require
from collection.core.endpoints import BINARY, Endpoint, Reason, Serializer, Switch, Visible
from collection.core.errors import translated
from collection.intake import services
from collection.intake.candidates import candidates
from collection.intake.forms import CORNERS, CaptureFilter
from collection.intake.models import Capture, Upload, UploadedFile
from collection.intake.views import send_picture
from collection.kits.models import Assignment


class UploadedFileSerializer(Serializer):
    reason = Reason(read_only=True, allow_null=True)

    class Meta:
        model = UploadedFile
        fields = ["id", "upload", "name", "sha256", "state", "reason", "page_count"]

    def to_representation(self, file: UploadedFile) -> dict[str, Any]:
        """A page of uploads may hold ten thousand, and the general way takes ten times as long."""
        plain = {name: getattr(file, name) for name in ("id", "name", "sha256", "state", "page_count")}
        return plain | {"upload": file.upload_id, "reason": file.reason and translated(file.reason)}


class UploadSerializer(Serializer):
    files = UploadedFileSerializer(many=True, source="listed_files")

    class Meta:
        model = Upload
        fields = ["id", "site", "created", "files"]


class ReceiptSerializer(UploadSerializer):
    busy = serializers.BooleanField()
    files = UploadedFileSerializer(many=True)

    class Meta(UploadSerializer.Meta):
        fields = ["busy", *UploadSerializer.Meta.fields]  # first, so that the files are never older than it


class FilesSerializer(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(allow_empty_file=True))
    assignment = Visible(queryset=Assignment.objects.all(), required=False, help_text="For a page with no code.")


class Uploads(Endpoint):
    queryset = Upload.objects.all()

    def paginate_queryset(self, queryset: Any) -> Any:
        """With their files as plain tuples, which are many times quicker to make."""
        uploads, files = super().paginate_queryset(queryset) or [], defaultdict(list)
        for file in UploadedFile.objects.filter(upload__in=uploads).values_list(named=True):
            files[file.upload_id].append(file)
        for upload in uploads:
            upload.listed_files = files[upload.pk]
        return uploads

    def get_serializer_class(self) -> type[Serializer]:
        return UploadSerializer if self.action == "list" else ReceiptSerializer

    @extend_schema(request={"multipart/form-data": FilesSerializer})
    def create(self, request: Request) -> Response:
        """Repeat the `files` part for each file. Then get the upload until it is no longer `busy`."""
        return self.created_by(services.receive, Role.COORDINATOR, Role.SCRIBE, serializer=FilesSerializer)

    @extend_schema(request=None, responses={201: ReceiptSerializer})
    @action(["post"], detail=False)
    def open(self, request: Request) -> Response:
        """An upload with no files yet, for `transfers` to add to."""
        return self.show(services.open_upload(self.user), 201)


class UploadedFiles(Endpoint):
    queryset = UploadedFile.objects.all()
    serializer_class = UploadedFileSerializer
    filterset_fields = ["sha256", "state"]


class CaptureSerializer(Serializer):
    reason = Reason(read_only=True, allow_null=True)
    checks = serializers.ListField(child=Reason(), read_only=True)
    serial = serializers.CharField(source="sheet.serial", read_only=True, allow_null=True)

    class Meta:
        model = Capture
        fields = ["id", "file", "number", "site", "state", "reason", "assignment", "serial", "medium", "part", "checks"]
        read_only_fields = fields


class AttachSerializer(serializers.Serializer):
    assignment = Visible(queryset=Assignment.objects.all(), required=False)
    serial = serializers.CharField(required=False)
    quarter_turns = serializers.IntegerField(min_value=0, max_value=3, default=0, help_text="Clockwise.")
    corners = CORNERS
    continues = Switch(required=False)


class DiscardSerializer(serializers.Serializer):
    reason = serializers.ChoiceField(list(services.DISCARDS), required=False)


class CandidateSerializer(serializers.Serializer):
    assignment = serializers.IntegerField(source="pk")
    name = serializers.CharField(source="__str__")
    likeness = serializers.FloatField(allow_null=True)


class CaptureEndpoint(Endpoint):
    queryset = Capture.objects.prefetch_related("sheet")
    serializer_class = CaptureSerializer
    filterset_class = CaptureFilter

    @extend_schema(request=AttachSerializer)
    @action(["post"], detail=True)
    def attach(self, request: Request, pk: str) -> Response:
        require(self.user, Role.COORDINATOR)
        return self.show(services.attach(self.user, self.get_object(), **self.valid(AttachSerializer)))

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def detach(self, request: Request, pk: str) -> Response:
        return Response(self.get_serializer(services.detach(self.user, self.get_object())).data)

    @extend_schema(request=DiscardSerializer)
    @action(["post"], detail=True)
    def discard(self, request: Request, pk: str) -> Response:
        return self.show(services.discard(self.user, self.get_object(), **self.valid(DiscardSerializer)))

    @extend_schema(responses=CandidateSerializer(many=True), filters=False)
    @action(["get"], detail=True, pagination_class=None)
    def candidates(self, request: Request, pk: str) -> Response:
        """The assignments that an unmatched page may be of, with the likeliest first."""
        require(self.user, Role.COORDINATOR)
        return Response(CandidateSerializer(candidates(self.user, self.get_object()), many=True).data)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def restore(self, request: Request, pk: str) -> Response:
        return self.show(services.restore(self.user, self.get_object()))

    @extend_schema(responses={(200, "image/jpeg"): BINARY})
    @action(["get"], detail=True)
    def preview(self, request: Request, pk: str) -> HttpResponseBase:
        return send_picture(request, self.get_object(), "preview")

    @extend_schema(responses={(200, "image/tiff"): BINARY})
    @action(["get"], detail=True)
    def image(self, request: Request, pk: str) -> HttpResponseBase:
        """The straightened page at full size, once it is accepted."""
        return send_picture(request, self.get_object(), "image")

    @extend_schema(responses={(200, "*/*"): BINARY})
    @action(["get"], detail=True)
    def original(self, request: Request, pk: str) -> HttpResponseBase:
        return send_picture(request, self.get_object(), "original")
