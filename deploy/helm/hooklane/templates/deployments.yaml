{{- range $name, $process := include "hooklane.processes" . | fromYaml }}
{{- $context := dict "root" $ "process" $name }}
{{- $own := get $.Values $name }}
{{- $option := $process.isServer | default false | ternary "--" "--health-" }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "hooklane.metadata" $context | nindent 2 }}
spec:
  replicas: {{ $.Values.stopped | ternary 0 (dig "replicas" 1 $own) }}
  # No pod stops before its successor is ready.
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "hooklane.selector" $context | nindent 6 }}
  template:
    metadata:
      {{- include "hooklane.podMetadata" $context | nindent 6 }}
    spec:
      {{- include "hooklane.pod" $context | nindent 6 }}
      terminationGracePeriodSeconds: {{ $own.terminationGracePeriodSeconds }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "hooklane.selector" $context | nindent 14 }}
      containers:
        - {{ include "hooklane.container" $context | indent 10 | trim }}
          args:
            {{- toYaml $process.command | nindent 12 }}
            - "{{ $option }}host={{ $.Values.listenAddress }}"
            - "{{ $option }}port={{ $process.port }}"
          ports:
            - name: http
              containerPort: {{ $process.port }}
          startupProbe:
            httpGet: {path: {{ $process.probe | default "/healthz" }}, port: {{ $process.port }}}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: {{ $process.probe | default "/healthz" }}, port: {{ $process.port }}}
            periodSeconds: 20
            timeoutSeconds: 20
            failureThreshold: 4
          readinessProbe:
            httpGet: {path: {{ $process.probe | default "/readyz" }}, port: {{ $process.port }}}
            periodSeconds: 10
            timeoutSeconds: 10
            failureThreshold: 3
          {{- with $own.drainSeconds }}
          lifecycle:
            preStop:
              exec:
                command: [sleep, {{ quote . }}]
          {{- end }}
{{- end }}
