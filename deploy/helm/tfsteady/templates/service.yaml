apiVersion: v1
kind: Service
metadata:
  {{- include "tfsteady.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "tfsteady.selector" . | nindent 4 }}
  ports:
    - name: http
      port: 8080
      targetPort: http
