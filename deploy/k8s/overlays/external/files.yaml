apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-service
spec:
  template:
    spec:
      securityContext: { fsGroup: 1000 }
      volumes:
        - name: files
          secret: { secretName: countersign-files, defaultMode: 288 } # 0440
      initContainers:
        - name: migrate
          volumeMounts: [{ name: files, mountPath: /etc/countersign, readOnly: true }]
      containers:
        - name: countersign
          volumeMounts: [{ name: files, mountPath: /etc/countersign, readOnly: true }]
