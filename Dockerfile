FROM python:3.11-slim
COPY . /src
RUN pip install --no-cache-dir -c /src/constraints.txt "/src[all]" \
    && useradd --uid 1000 simsar && install -d -o simsar /data
USER simsar
ENV SIMSAR_HOME=/data SIMSAR_HOST=0.0.0.0
VOLUME /data
EXPOSE 3000
CMD ["simsar", "serve"]
