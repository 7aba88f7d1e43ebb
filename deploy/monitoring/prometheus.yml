# Replace the targets with your own. The rules expect job names that start with `gannet`.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # The API's own port. With TLS, add `scheme: https` and a `tls_config`.
  - job_name: gannet-server
    static_configs:
      - targets: ["127.0.0.1:8080"]
  - job_name: gannet-worker
    static_configs:
      - targets: ["127.0.0.1:9464"]
