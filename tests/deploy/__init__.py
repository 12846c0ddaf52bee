"""The image, Compose and the Helm chart, run in real containers: `make image`, `make compose` and `make chart`."""
