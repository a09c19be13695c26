apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
  namespace: cert-manager
  annotations:
    argocd.argoproj.io/sync-wave: "2"
spec:
  replicas: 2
  selector:
    matchLabels:
      app: gateway
  template:
    metadata:
      labels:
        app: gateway
    spec:
      containers:
        - name: gateway
          image: registry.example.com/platform/gateway:1.31.2
          ports:
            - containerPort: 8443
          readinessProbe:
            tcpSocket:
              port: 8443
          volumeMounts:
            - name: tls
              mountPath: /etc/tls
      volumes:
        - name: tls
          secret:
            secretName: api-tls
