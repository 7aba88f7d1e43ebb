# Copy to connectors.yaml. Every server and worker reads it when it starts.
version: 1
connectors:
  - id: handbook # The first part of its documents' ids.
    type: folder
    path: docs # From the working folder. Every worker must see the same files there.
    tenant: DEFAULT
    enabled: true
    acl: [everyone] # Or such as ["group:hr", "user:ann"].
    # requests_per_second: 50 # Of all workers together.
