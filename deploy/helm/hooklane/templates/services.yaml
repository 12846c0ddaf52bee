{{- range $name, $process := include "hooklane.processes" . | fromYaml }}
{{- if $process.isServer }}
{{- $context := dict "root" $ "process" $name }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "hooklane.metadata" $context | nindent 2 }}
spec:
  selector:
    {{- include "hooklane.selector" $context | nindent 4 }}
  ports:
    - name: http
      port: {{ $process.port }}
      targetPort: http
{{- end }}
{{- end }}
