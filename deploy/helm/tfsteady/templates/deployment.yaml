{{- $stateful := include "tfsteady.stateful" . }}
{{- if and $stateful (gt (int .Values.replicas) 1) }}
{{- fail "more than one replica needs both credentialsSecret and databaseSecret" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "tfsteady.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- if $stateful }}
    # One process at a time may hold the volume.
    type: Recreate
    {{- else }}
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
    {{- end }}
  selector:
    matchLabels:
      {{- include "tfsteady.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "tfsteady.selector" . | nindent 8 }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      automountServiceAccountToken: false
      # A Service named tfsteady would fill the environment with TFSTEADY_ variables.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity: {{ toJson .Values.affinity }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        # Otherwise each mount would open the stored credentials to the group.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: tfsteady
          image: {{ required "set image to the one that you built from the Dockerfile" .Values.image | quote }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          resources: {{ toJson .Values.resources }}
          ports:
            - name: http
              containerPort: 8080
          # Five minutes for the schema to migrate.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          env:
            - name: TFSTEADY_WORKERS
              value: {{ .Values.workers | quote }}
            {{- with .Values.credentialsSecret }}
            - name: TFSTEADY_APP_ID
              valueFrom:
                secretKeyRef: {name: {{ quote . }}, key: app-id}
            - name: TFSTEADY_WEBHOOK_SECRET
              valueFrom:
                secretKeyRef: {name: {{ quote . }}, key: webhook-secret}
            - name: TFSTEADY_PRIVATE_KEY_FILE
              value: /etc/tfsteady/app/private-key
            {{- end }}
            {{- with .Values.databaseSecret }}
            - name: TFSTEADY_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: {{ quote . }}, key: url}
            {{- end }}
            {{- with .Values.githubApiUrl }}
            - name: TFSTEADY_GITHUB_API_URL
              value: {{ quote . }}
            {{- end }}
            {{- with .Values.allowedOwners }}
            - name: TFSTEADY_ALLOWED_OWNERS
              value: {{ join "," . | quote }}
            {{- end }}
            {{- if .Values.caConfigMap }}
            - name: SSL_CERT_DIR
              value: /etc/ssl/certs:/etc/tfsteady/ca
            {{- end }}
            {{- with .Values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
            {{- if .Values.credentialsSecret }}
            - {name: app, mountPath: /etc/tfsteady/app, readOnly: true}
            {{- end }}
            {{- if .Values.caConfigMap }}
            - {name: ca, mountPath: /etc/tfsteady/ca, readOnly: true}
            {{- end }}
      volumes:
        - name: data
          {{- if $stateful }}
          persistentVolumeClaim:
            claimName: {{ include "tfsteady.name" . }}
          {{- else }}
          emptyDir: {}
          {{- end }}
        - name: tmp
          emptyDir: {}
        {{- with .Values.credentialsSecret }}
        - name: app
          secret:
            secretName: {{ quote . }}
            defaultMode: 288 # 0440
            items:
              - {key: private-key, path: private-key}
        {{- end }}
        {{- with .Values.caConfigMap }}
        - name: ca
          configMap:
            name: {{ quote . }}
        {{- end }}
