# A lending library. Each of its five calls is configured in another way.
apiVersion: v1
kind: ConfigMap
metadata: { name: desk }
data:
  nginx.conf: |
    server {
      listen 8080;
      location /loans { proxy_pass http://loans; }
      # location /shelves { proxy_pass http://shelves; }
    }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: loans }
data: { DB_HOST: shelves-db, DB_PORT: '5432', TOPIC: desk }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: desk }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: desk }
spec:
  selector: { matchLabels: { app: desk } }
  template:
    metadata: { labels: { app: desk } }
    spec:
      serviceAccountName: desk
      securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: RuntimeDefault } }
      volumes: [{ name: config, configMap: { name: desk } }]
      containers:
        - name: main
          image: example.com/desk:1.0.0
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
          ports: [{ containerPort: 8080 }]
          volumeMounts: [{ name: config, mountPath: /etc/nginx/conf.d }]
---
apiVersion: v1
kind: Service
metadata: { name: desk }
spec:
  selector: { app: desk }
  ports: [{ name: http, port: 80, targetPort: 8080 }]
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: loans }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: loans }
spec:
  selector: { matchLabels: { app: loans } }
  template:
    metadata: { labels: { app: loans } }
    spec:
      serviceAccountName: loans
      securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: main
          image: example.com/loans:1.0.0
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
          ports: [{ containerPort: 8080 }]
          args: ['--shelves=shelves:9000']
          envFrom: [{ configMapRef: { name: loans } }]
---
apiVersion: v1
kind: Service
metadata: { name: loans }
spec:
  selector: { app: loans }
  ports: [{ name: http, port: 80, targetPort: 8080 }]
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: shelves }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: shelves }
spec:
  selector: { matchLabels: { app: shelves } }
  template:
    metadata: { labels: { app: shelves } }
    spec:
      serviceAccountName: shelves
      securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: main
          image: example.com/shelves:1.0.0
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
          ports: [{ containerPort: 8080 }, { containerPort: 9000 }]
          env: [{ name: DATABASE, value: 'postgres://shelves@shelves-db.shop.svc/books' }]
---
apiVersion: v1
kind: Service
metadata: { name: shelves }
spec:
  selector: { app: shelves }
  ports: [{ name: http, port: 80, targetPort: 8080 }, { name: grpc, port: 9000 }]
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: shelves-db }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: shelves-db }
spec:
  selector: { matchLabels: { app: shelves-db } }
  template:
    metadata: { labels: { app: shelves-db } }
    spec:
      serviceAccountName: shelves-db
      securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: main
          image: example.com/shelves-db:1.0.0
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
          ports: [{ containerPort: 5432 }]
---
apiVersion: v1
kind: Service
metadata: { name: shelves-db }
spec:
  selector: { app: shelves-db }
  ports: [{ name: tcp-sql, port: 5432 }]
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: late-notices }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: late-notices }
spec:
  selector: { matchLabels: { app: late-notices } }
  template:
    metadata: { labels: { app: late-notices } }
    spec:
      serviceAccountName: late-notices
      securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: main
          image: example.com/late-notices:1.0.0
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
          command: [sh, -c, 'while sleep 60; do curl -X POST http://loans.shop/overdue; done']
