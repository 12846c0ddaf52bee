{{- range $name, $process := include "hooklane.processes" . | fromYaml }}
{{- $ingress := (get $.Values $name).ingress | default dict }}
{{- if $ingress.enabled }}
{{- $context := dict "root" $ "process" $name }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "hooklane.metadata" $context | nindent 2 }}
  {{- with $ingress.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tlsSecret }}
  tls:
    - hosts: [{{ quote $ingress.host }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote $ingress.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "hooklane.name" $context }}
                port: {name: http}
{{- end }}
{{- end }}
