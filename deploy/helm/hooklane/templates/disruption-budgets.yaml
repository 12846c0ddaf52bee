{{- range $name, $process := include "hooklane.processes" . | fromYaml }}
{{- with (get $.Values $name).maxUnavailable }}
{{- $context := dict "root" $ "process" $name }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "hooklane.metadata" $context | nindent 2 }}
spec:
  maxUnavailable: {{ . }}
  # While PostgreSQL is down no pod is ready, and that must not keep a node from being drained.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "hooklane.selector" $context | nindent 6 }}
{{- end }}
{{- end }}
