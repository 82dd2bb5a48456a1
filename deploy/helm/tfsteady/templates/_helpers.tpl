{{- define "tfsteady.name" -}}
{{- contains .Chart.Name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) -}}
{{- end -}}

{{- define "tfsteady.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "tfsteady.metadata" -}}
name: {{ include "tfsteady.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "tfsteady.selector" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* Not empty when the queue or the credentials live on the volume. */}}
{{- define "tfsteady.stateful" -}}
{{- if not (and .Values.credentialsSecret .Values.databaseSecret) }}true{{ end -}}
{{- end -}}
