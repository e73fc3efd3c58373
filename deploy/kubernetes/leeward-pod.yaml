# What the API's pods and the workers' have in common.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false  # their variables could be mistaken for LEEWARD_ options
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: leeward
          image: leeward
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          env:
            - name: REDIS_PASSWORD
              valueFrom: {secretKeyRef: {name: leeward, key: redis-password}}
            - name: LEEWARD_REDIS_URL
              value: redis://:$(REDIS_PASSWORD)@redis:6379/0
          volumeMounts:
            - {name: recordings, mountPath: /data/recordings}
      volumes:
        - name: recordings
          persistentVolumeClaim: {claimName: recordings}
