# Required. Build the image from the Dockerfile, and push it to a registry of yours.
image:
  repository: ""
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Required. The names of Secrets whose keys are settings. Between them they hold DATABASE_URL, REDIS_URL,
# WEBHOOK_SECRET_KEY and SERVICE_TOKEN, and CONSOLE_PASSWORD if you use Flower. The chart creates no Secret.
existingSecrets: []

# Settings that are not secret, such as KAFKA_BOOTSTRAP_SERVERS. They win over those in the Secrets.
settings: {}

# The name of a Secret whose files every process sees in /certs.
certificatesSecret: ""

# Runs no process and no migration. It is the first step of an upgrade during which processes cannot stay.
stopped: false

# The address that the pods listen on. Use "::" if they have IPv6 addresses only.
listenAddress: 0.0.0.0

# These apply to every pod. The service account must exist before the first install, for the migration's sake.
serviceAccountName: ""
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  seccompProfile:
    type: RuntimeDefault

# The Job that runs `hooklane migrate` before each install and upgrade.
migration:
  enabled: true
  # How long it waits for processes to end, if a migration needs them stopped. This outlasts a worker's grace period.
  waitSeconds: 90
  # Other Secrets than those above, such as one that connects as the tables' owner.
  existingSecrets: []
  resources:
    requests: {cpu: 100m, memory: 192Mi}

# The API and the console. Keep its ingress on your private network.
web:
  replicas: 2
  # The seconds for which a stopping pod goes on serving, while Services and ingresses learn that it is leaving.
  drainSeconds: 5
  terminationGracePeriodSeconds: 30
  maxUnavailable: 1
  resources:
    requests: {cpu: 250m, memory: 256Mi}
  ingress: {enabled: false, host: "", className: "", tlsSecret: "", annotations: {}}

# The partners' portal alone, for the public side. Without it, web serves the portal.
portal:
  enabled: true
  replicas: 2
  drainSeconds: 5
  terminationGracePeriodSeconds: 30
  maxUnavailable: 1
  # Other Secrets than those above. The portal needs no SERVICE_TOKEN and no CONSOLE_PASSWORD.
  existingSecrets: []
  resources:
    requests: {cpu: 100m, memory: 256Mi}
  ingress: {enabled: false, host: "", className: "", tlsSecret: "", annotations: {}}

# Each worker uses at most one core.
worker:
  replicas: 2
  # A send may take 60 s, and must then be recorded.
  terminationGracePeriodSeconds: 75
  maxUnavailable: 1
  resources:
    requests: {cpu: 500m, memory: 256Mi}

# It needs KAFKA_BOOTSTRAP_SERVERS. Switch it off if you have no Kafka.
bridge:
  enabled: true
  replicas: 1
  terminationGracePeriodSeconds: 75
  maxUnavailable: 1
  resources:
    requests: {cpu: 250m, memory: 192Mi}

beat:
  replicas: 1
  terminationGracePeriodSeconds: 30
  maxUnavailable: 1
  resources:
    requests: {cpu: 50m, memory: 128Mi}

# Flower keeps its tasks in memory, so there is only ever one.
flower:
  enabled: false
  terminationGracePeriodSeconds: 30
  resources:
    requests: {cpu: 50m, memory: 192Mi}
  ingress: {enabled: false, host: "", className: "", tlsSecret: "", annotations: {}}
