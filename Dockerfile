ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
RUN pip install --no-cache-dir uv==0.14.0
WORKDIR /src
ENV UV_PROJECT_ENVIRONMENT=/opt/leeward UV_PYTHON_DOWNLOADS=never UV_NO_CACHE=1
COPY pyproject.toml uv.lock README.md ./
RUN uv sync --locked --no-dev --no-install-project
COPY . .
RUN uv sync --locked --no-dev --no-editable

FROM ${BASE}
COPY --from=build /opt/leeward /opt/leeward
RUN useradd --uid 10001 --user-group --create-home leeward \
    && install -d -o leeward -g leeward /data /data/recordings /var/cache/leeward
ENV PATH=/opt/leeward/bin:$PATH \
    NUMBA_CACHE_DIR=/var/cache/leeward \
    LEEWARD_DATA_DIR=/data \
    LEEWARD_HOST=0.0.0.0 \
    LEEWARD_PORT=8000
USER 10001:10001
# The cache is keyed by processor. On another kind the kernels are compiled again at first use.
RUN leeward compile
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', os.environ['LEEWARD_PORT']); c.request('GET', '/healthz'); assert c.getresponse().status == 200"]
ENTRYPOINT ["leeward"]
CMD ["serve"]
