# The part of the shop that is kept as plain YAML. It knows nothing of Keelson.
apiVersion: v1
kind: ServiceAccount
metadata: { name: storefront }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: storefront }
data:
  CHECKOUT_URL: http://checkout
  ORDERS_URL: http://orders
  SESSIONS: redis://sessions:6379
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: storefront }
spec:
  replicas: 2
  selector:
    matchLabels: { app: storefront }
  template:
    metadata:
      labels: { app: storefront }
      annotations: { prometheus.io/scrape: 'true', prometheus.io/port: '8080', prometheus.io/path: /actuator/prometheus }
    spec:
      serviceAccountName: storefront
      containers:
        - name: storefront
          image: example/storefront:5.2.0
          ports: [{ name: http, containerPort: 8080 }]
          envFrom: [{ configMapRef: { name: storefront } }]
---
apiVersion: v1
kind: Service
metadata: { name: storefront }
spec:
  selector: { app: storefront }
  ports: [{ name: http, port: 80, targetPort: 8080 }]
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: checkout }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: checkout }
spec:
  replicas: 2
  selector:
    matchLabels: { app: checkout }
  template:
    metadata:
      labels: { app: checkout }
    spec:
      serviceAccountName: checkout
      containers:
        - name: checkout
          image: example/checkout:2.7.1
          args: [--orders=http://orders/orders, --payments=https://api.stripe.com]
          ports: [{ name: http, containerPort: 8080 }]
          env:
            - { name: SHIPMENTS_QUEUE_URL, value: 'https://sqs.eu-west-1.amazonaws.com/111122223333/shop-shipments' }
---
apiVersion: v1
kind: Service
metadata: { name: checkout }
spec:
  selector: { app: checkout }
  ports: [{ name: http, port: 80, targetPort: 8080 }]
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: sessions }
spec:
  selector:
    matchLabels: { app: sessions }
  template:
    metadata:
      labels: { app: sessions }
    spec:
      containers:
        - name: valkey
          image: valkey/valkey:8.1.3
          ports: [{ name: tcp-redis, containerPort: 6379 }]
---
apiVersion: v1
kind: Service
metadata: { name: sessions }
spec:
  selector: { app: sessions }
  ports: [{ name: tcp-redis, port: 6379 }]
