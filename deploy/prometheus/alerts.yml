groups:
  - name: leeward
    rules:
      - alert: LeewardDown
        expr: up{job="leeward"} == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The API or its Redis does not answer.
      - alert: LeewardHasNoWorkers
        expr: leeward_workers == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No worker is running, so nothing is being watched.
      - alert: LeewardCameraBlind
        expr: max by (camera) (leeward_camera_state{state=~"pending|connecting|offline|frozen"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Camera {{ $labels.camera }} is not being watched; its status says why."
      - alert: LeewardCameraUnsteady
        expr: increase(leeward_reconnects_total[30m]) > 10 and on (camera) leeward_camera_state{state="online"}
        labels: {severity: warning}
        annotations:
          summary: "Camera {{ $labels.camera }} keeps reconnecting."
      - alert: LeewardCameraLagging
        expr: leeward_camera_lag_seconds > 0.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Masks of camera {{ $labels.camera }} come more than half a second late."
      - alert: LeewardRecordingFailing
        expr: leeward_camera_recording_failing == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "Clips of camera {{ $labels.camera }} are not being saved; the disk may be full."
      - alert: LeewardMessagesDropped
        expr: increase(leeward_messages_dropped_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "An outage of Redis outlasted the buffer of camera {{ $labels.camera }}."
      - alert: LeewardNoRoomForFailover
        expr: >-
          sum(leeward_worker_load_cores) > sum(leeward_worker_capacity_cores) - max(leeward_worker_capacity_cores)
          and on () leeward_workers > 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: If the largest worker died, the others could not take all its cameras.
