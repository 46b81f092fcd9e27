# From the repository's root: docker build -f deploy/Dockerfile -t claimstream .
FROM python:3.11.13-slim-bookworm AS base

FROM base AS build
RUN python -m venv /opt/venv
COPY requirements/runtime.txt /build/runtime.txt
# The lock is complete. Resolving again, pip takes the newest release of a package asked for with an extra.
# Faust has no wheel for ARM. There pip builds it from its locked source, as pure Python, with no compiler.
RUN /opt/venv/bin/pip install --no-cache-dir --no-deps --require-hashes -r /build/runtime.txt
COPY . /build/source
RUN /opt/venv/bin/pip install --no-cache-dir --no-deps /build/source

FROM base
RUN useradd --uid 10001 --create-home claimstream && install -d -o claimstream /cache /data
COPY --from=build /opt/venv /opt/venv
COPY --chown=claimstream cli/examples /examples
# Pretrained models are downloaded on first use: keep /cache in a volume.
ENV PATH=/opt/venv/bin:$PATH \
    CLAIMSTREAM_CACHE=/cache \
    CLAIMSTREAM_HOME=/data \
    HF_HOME=/cache/huggingface \
    PYTHONUNBUFFERED=1
USER 10001
WORKDIR /data
ENTRYPOINT ["claimstream"]
CMD ["--help"]
