{{- if include "tfsteady.stateful" . }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "tfsteady.metadata" . | nindent 2 }}
  annotations:
    # It may hold the only copy of the App's key.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.persistence.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.persistence.size | quote }}
{{- end }}
