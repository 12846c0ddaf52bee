{{/* The templates that take a dict expect "root", the chart's context, and "process", such as "web". */}}

{{- define "hooklane.name" -}}
{{- $release := .root.Release.Name -}}
{{- $prefix := contains "hooklane" $release | ternary $release (printf "%s-hooklane" $release) -}}
{{ $prefix | trunc 53 | trimSuffix "-" }}-{{ .process }}
{{- end }}

{{- define "hooklane.selector" -}}
app.kubernetes.io/name: hooklane
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .process }}
{{- end }}

{{- define "hooklane.labels" -}}
{{ include "hooklane.selector" . }}
app.kubernetes.io/managed-by: {{ .root.Release.Service }}
helm.sh/chart: {{ .root.Chart.Name }}-{{ .root.Chart.Version }}
{{- end }}

{{- define "hooklane.metadata" -}}
name: {{ include "hooklane.name" . }}
namespace: {{ .root.Release.Namespace | quote }}
labels:
  {{- include "hooklane.labels" . | nindent 2 }}
{{- end }}

{{/* The processes that are switched on, as YAML. Those with "isServer" get a Service and may have an Ingress. */}}
{{- define "hooklane.processes" -}}
web: {command: [web], port: 8000, isServer: true}
worker: {command: [worker], port: 8001}
beat: {command: [beat], port: 8001}
{{- if .Values.portal.enabled }}
portal: {command: [web, --portal-only], port: 8000, isServer: true}
{{- end }}
{{- if .Values.bridge.enabled }}
bridge: {command: [bridge], port: 8001}
{{- end }}
{{- if .Values.flower.enabled }}
flower: {command: [flower], port: 5555, isServer: true, probe: /healthcheck}
{{- end }}
{{- end }}

{{- define "hooklane.url" -}}
{{ empty .tlsSecret | ternary "http" "https" }}://{{ .host }}
{{- end }}

{{/* The settings that follow from the ingresses, overridden by the user's own, as YAML. */}}
{{- define "hooklane.settings" -}}
{{- $values := .root.Values -}}
{{- $settings := dict -}}
{{- if and $values.portal.enabled $values.portal.ingress.enabled -}}
  {{- $_ := set $settings "PUBLIC_URL" (include "hooklane.url" $values.portal.ingress) -}}
{{- else if $values.web.ingress.enabled -}}
  {{- $_ := set $settings "PUBLIC_URL" (include "hooklane.url" $values.web.ingress) -}}
{{- end -}}
{{- if and $values.flower.enabled $values.flower.ingress.enabled -}}
  {{- $_ := set $settings "FLOWER_URL" (include "hooklane.url" $values.flower.ingress) -}}
{{- end -}}
{{- if dig .process "ingress" "enabled" false $values.AsMap -}}
  {{- $_ := set $settings "TRUSTED_PROXIES" "1" -}}
{{- end -}}
{{- range $name, $value := $values.settings -}}
  {{- /* As JSON, or Helm would write 1048576 as 1.048576e+06. */ -}}
  {{- $_ := set $settings $name (kindIs "string" $value | ternary $value (toJson $value)) -}}
{{- end -}}
{{ toYaml $settings }}
{{- end }}

{{- define "hooklane.podMetadata" -}}
labels:
  {{- merge (include "hooklane.selector" . | fromYaml) .root.Values.podLabels | toYaml | nindent 2 }}
{{- with .root.Values.podAnnotations }}
annotations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* What the specs of all pods share. */}}
{{- define "hooklane.pod" -}}
{{- $values := .root.Values -}}
automountServiceAccountToken: false
enableServiceLinks: false
{{- with $values.serviceAccountName }}
serviceAccountName: {{ quote . }}
{{- end }}
{{- with $values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
securityContext:
  {{- toYaml $values.podSecurityContext | nindent 2 }}
{{- range $field := list "nodeSelector" "tolerations" "affinity" }}
{{- with get $values $field }}
{{ $field }}:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
volumes:
  - name: tmp
    emptyDir: {}
  {{- with $values.certificatesSecret }}
  - name: certs
    secret:
      secretName: {{ quote . }}
  {{- end }}
{{- end }}

{{/* What all containers share. */}}
{{- define "hooklane.container" -}}
{{- $values := .root.Values -}}
{{- $own := get $values .process -}}
name: {{ .process }}
image: {{ printf "%s:%s" $values.image.repository $values.image.tag | quote }}
imagePullPolicy: {{ $values.image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
envFrom:
  {{- range $own.existingSecrets | default $values.existingSecrets }}
  - secretRef:
      name: {{ quote . }}
  {{- end }}
{{- with include "hooklane.settings" . | fromYaml }}
env:
  {{- range $name, $value := . }}
  - name: {{ quote $name }}
    {{- /* Kubernetes reads $(NAME) as a reference, and $$ as one dollar sign. */}}
    value: {{ replace "$" "$$" $value | quote }}
  {{- end }}
{{- end }}
resources:
  {{- toYaml $own.resources | nindent 2 }}
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities:
    drop: [ALL]
volumeMounts:
  - name: tmp
    mountPath: /tmp
  {{- if $values.certificatesSecret }}
  - name: certs
    mountPath: /certs
    readOnly: true
  {{- end }}
{{- end }}
