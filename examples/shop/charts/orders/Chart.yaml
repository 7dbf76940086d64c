apiVersion: v2
name: orders
description: The part of the example shop that is kept as a Helm chart
version: 1.0.0
