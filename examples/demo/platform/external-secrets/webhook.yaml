# Argo CD waits for a Deployment, so wave 1 starts only once this webhook answers.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: external-secrets-webhook
  namespace: external-secrets
spec:
  replicas: 1
  selector:
    matchLabels:
      app: external-secrets-webhook
  template:
    metadata:
      labels:
        app: external-secrets-webhook
    spec:
      containers:
        - name: external-secrets-webhook
          image: registry.example.com/external-secrets/external-secrets:v0.19.2
          ports:
            - containerPort: 10250
          readinessProbe:
            tcpSocket:
              port: 10250
---
apiVersion: v1
kind: Service
metadata:
  name: external-secrets-webhook
  namespace: external-secrets
spec:
  selector:
    app: external-secrets-webhook
  ports:
    - port: 443
      targetPort: 10250
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: external-secrets
webhooks:
  - name: validate.external-secrets.io
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      service:
        name: external-secrets-webhook
        namespace: external-secrets
        path: /validate
    rules:
      - apiGroups: [external-secrets.io]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: ["*"]
