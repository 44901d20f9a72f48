apiVersion: v2
name: noughts
description: The five services of Noughts, on a PostgreSQL that you provide
version: 0.2.0
kubeVersion: ">=1.27.0-0"
