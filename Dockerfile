FROM python:3.11-slim AS build
RUN python -m venv /opt/hooklane
WORKDIR /src
# The pins come first, so that a change to the code reuses this layer.
COPY requirements.txt .
RUN /opt/hooklane/bin/pip install --no-cache-dir --no-deps -r requirements.txt
COPY . .
RUN /opt/hooklane/bin/pip install --no-cache-dir --no-deps . && /opt/hooklane/bin/pip check

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home hooklane
COPY --from=build /opt/hooklane /opt/hooklane
ENV PATH=/opt/hooklane/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/hooklane
EXPOSE 8000
ENTRYPOINT ["hooklane"]
CMD ["web", "--host", "0.0.0.0", "--port", "8000"]
