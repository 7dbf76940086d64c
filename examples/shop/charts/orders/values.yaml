image: example/orders:4.0.3
replicas: 1
# A Secret with the key DATABASE_URL.
databaseSecret: ''
