# The storygraph command. From the project's root: docker build -f docker/Dockerfile -t storygraph .
FROM python:3.12-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/storygraph && /opt/storygraph/bin/pip install --no-cache-dir /source

FROM python:3.12-slim-bookworm
COPY --from=build /opt/storygraph /opt/storygraph
# Open to any user id, so that the container can run as whoever owns the mounted folder.
RUN install --directory --mode=1777 /data /cache
ENV PATH=/opt/storygraph/bin:$PATH NUMBA_CACHE_DIR=/cache XDG_CACHE_HOME=/cache
USER 1000:1000
WORKDIR /data
ENTRYPOINT ["storygraph"]
CMD ["--help"]
