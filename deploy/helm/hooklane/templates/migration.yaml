{{- if and .Values.migration.enabled (not .Values.stopped) }}
{{- $context := dict "root" . "process" "migration" }}
# If a migration needs the processes stopped and they still run, this Job fails without changing the schema. Helm then
# gives up the upgrade, and the old pods go on.
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "hooklane.metadata" $context | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    # A Job that failed stays, so that its log can be read.
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 3
  # Status 78 is a bad setting, or processes that must stop. Trying again would not help.
  podFailurePolicy:
    rules:
      - action: FailJob
        onExitCodes: {operator: In, values: [78]}
  template:
    metadata:
      {{- include "hooklane.podMetadata" $context | nindent 6 }}
    spec:
      {{- include "hooklane.pod" $context | nindent 6 }}
      restartPolicy: Never
      containers:
        - {{ include "hooklane.container" $context | indent 10 | trim }}
          args: [migrate, "--wait={{ .Values.migration.waitSeconds }}"]
{{- end }}
