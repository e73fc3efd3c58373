apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: recordings
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 20Gi}
