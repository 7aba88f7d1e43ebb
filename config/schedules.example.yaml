# Copy to schedules.yaml. `gannet serve` applies it when it starts, as does `gannet schedules sync`.
version: 1
prune: false # With true, a schedule that leaves this file is deleted.
schedules:
  - id: handbook-nightly
    workflow: source_ingestion
    cron: "30 2 * * *" # Or interval_seconds, or both.
    timezone: Europe/Dublin
    jitter_seconds: 60
    overlap: skip # Or buffer_one, or buffer_all.
    catchup_window_seconds: 3600
    pause_on_failure: false
    paused: false # Applied only when it changes here.
    source:
      tenant: DEFAULT
      connection_id: handbook
      source_scope_id: null
      mode: incremental
