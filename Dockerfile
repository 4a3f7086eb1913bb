FROM python:3.12-slim

COPY pyproject.toml requirements.lock README.md LICENSE /build/
COPY src /build/src
RUN apt-get update && apt-get install --yes --no-install-recommends fonts-noto-core fonts-noto-cjk \
    && rm -r /var/lib/apt/lists
RUN pip install --no-cache-dir --constraint /build/requirements.lock /build \
    && rm -r /build \
    && useradd --create-home gamegrader

USER gamegrader
WORKDIR /home/gamegrader
RUN gamegrader build-sandbox
EXPOSE 8000
CMD ["gamegrader", "serve", "--host", "0.0.0.0", "--port", "8000"]
