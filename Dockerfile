FROM python:3.13-slim

# Without fonts, the text in SVG pictures is left out.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fontconfig fonts-liberation \
    && rm -rf /var/lib/apt/lists/*

RUN --mount=type=bind,target=/source \
    pip install --no-cache-dir --constraint /source/constraints.txt /source

RUN useradd --uid 1000 --create-home evalsite \
    && install --directory --owner evalsite --group evalsite --mode 700 /data
USER evalsite
WORKDIR /home/evalsite
ENV EVALSITE_HOME=/data
VOLUME /data

EXPOSE 8000
CMD ["evalsite", "serve", "--host", "0.0.0.0", "--no-browser"]
