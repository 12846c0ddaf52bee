apiVersion: v2
name: hooklane
description: A webhook dispatcher, for your own PostgreSQL, Redis and Kafka
type: application
version: 0.1.0
kubeVersion: ">=1.27.0-0"
