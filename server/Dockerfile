# Built from the project's root: docker build -f server/Dockerfile .
FROM python:3.13-slim AS build
WORKDIR /source
COPY pyproject.toml pins.txt README.md ./
COPY shared shared
COPY server server
COPY client client
RUN python -m venv /opt/gridhall && /opt/gridhall/bin/pip install --no-cache-dir --constraint pins.txt .

FROM python:3.13-slim
RUN useradd --system --uid 10001 gridhall && install -d -o gridhall /data
COPY --from=build /opt/gridhall /opt/gridhall
# Discovery can't cross a container's network.
ENV PATH=/opt/gridhall/bin:$PATH GRIDHALL_DATABASE=/data/gridhall.db GRIDHALL_NO_DISCOVERY=1 \
    GRIDHALL_IN_CONTAINER=1
USER gridhall
VOLUME /data
EXPOSE 8765
HEALTHCHECK --interval=10s --timeout=5s --start-period=15s \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.getenv('GRIDHALL_PORT') or 8765)); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
CMD ["gridhall-server"]
