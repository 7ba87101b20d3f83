FROM python:3.14-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
ENV UV_PROJECT_ENVIRONMENT=/app UV_COMPILE_BYTECODE=1
COPY pyproject.toml uv.lock ./
ARG EXTRAS=s3
RUN uv sync --locked --no-dev --extra s3 --extra "$EXTRAS" --no-install-project
COPY . .
RUN uv sync --locked --no-dev --extra s3 --extra "$EXTRAS" --no-editable

FROM python:3.14-slim
RUN useradd --system --create-home warraq && install -d -o warraq /data
COPY --from=build /app /app
ENV PATH=/app/bin:$PATH WARRAQ_DATA=/data PYTHONUNBUFFERED=1
USER warraq
VOLUME /data
EXPOSE 8000
CMD ["warraq", "serve", "--host", "0.0.0.0"]
