# Needs a secret named leeward and an image in your registry; see docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: leeward
resources:
  - recordings.yaml
  - redis.yaml
  - api.yaml
  - worker.yaml
images:
  - name: leeward
    newName: registry.example.com/leeward
    newTag: 0.1.0
labels:
  - pairs:
      app.kubernetes.io/name: leeward
    includeSelectors: true
patches:
  - path: leeward-pod.yaml
    target:
      kind: Deployment
