# Each expression ends with its threshold, which the tests take off to try the rest on real metrics.
groups:
  - name: noughts
    rules:
      - alert: ServiceDown
        expr: sum by (service) (up{job="noughts"}) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No replica of {{ $labels.service }} answers.
          action: Read the end of its log for why it stopped, and start it again.

      - alert: ReplicaDown
        expr: up{job="noughts"} == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer."
          action: Read its log and start it again. If it is gone for good, take it out of prometheus.yml.

      - alert: ReplicaKeepsRestarting
        expr: resets(process_cpu_time_seconds_total{job="noughts"}[15m]) > 2
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} restarted {{ $value }} times in 15 minutes."
          action: Read its log from before a restart. If that shows no error, see if it ran out of memory.

      # An unknown method is left out, since any caller can ask for one.
      - alert: CallsFail
        expr: >-
          sum(rate(rpc_server_call_duration_seconds_count{noughts_service="gateway", error_type!="", error_type!="UNIMPLEMENTED"}[5m]))
          / sum(rate(rpc_server_call_duration_seconds_count{noughts_service="gateway"}[5m]))
          > 0.01
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The server fails {{ $value | humanizePercentage }} of players' calls.
          action: >-
            Open a failed trace from the health dashboard, and read the log of the deepest service
            that failed in it. A line with "waiting for" names what that service cannot reach.

      - alert: MovesSlow
        expr: >-
          histogram_quantile(0.99, sum by (le) (rate(
          rpc_server_call_duration_seconds_bucket{noughts_service="gateway", rpc_method="noughts.v1.RoomService/MakeMove"}[5m])))
          > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One move in a hundred takes over {{ $value | humanizeDuration }}.
          action: >-
            Open a slow move from the games dashboard. If the time is in the commit, look at the
            database. If not, add a replica of the service that is short of CPU.

      - alert: CommitsFail
        expr: sum by (instance) (rate(noughts_commit_duration_seconds_count{error_type!=""}[2m])) > 0
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot store moves."
          action: >-
            Read the database's error in its log. Check that the database is up, is the primary,
            and has disk space.

      - alert: CommitsSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(noughts_commit_duration_seconds_bucket[5m]))) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One commit in a hundred takes over {{ $value | humanizeDuration }}.
          action: Check the database's disk, its locks, and the lag of any synchronous standby.

      - alert: WorkOverdue
        expr: max(noughts_work_oldest_age_seconds) > 30
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: A computer's move, a timeout or an idle close is {{ $value | humanizeDuration }} late.
          action: >-
            Check that opponent is up and that rooms can reach it. Then search the log of rooms for
            "work was not done", which gives the room and the cause.

      - alert: ResultsUncounted
        expr: max(noughts_outbox_oldest_age_seconds) > 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A rated game has waited {{ $value | humanizeDuration }} to be counted.
          action: Check that matchmaking is up, and can reach rooms and its database. Nothing is lost meanwhile.

      # Pushes are left out, since any player can subscribe an address that fails.
      - alert: WebhookFails
        expr: >-
          sum(rate(noughts_notices_total{noughts_notice_channel="webhook", noughts_notice_outcome="failed"}[10m]))
          / sum(rate(noughts_notices_total{noughts_notice_channel="webhook", noughts_notice_outcome=~"failed|delivered"}[10m]))
          > 0.5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of webhooks fail."
          action: Search the notifier's log for "the webhook failed", and mend the receiver. Each is retried for a day.

      - alert: NatsDisconnected
        expr: noughts_nats_connected == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has no NATS, so news from other replicas is up to a second late."
          action: Start NATS, or correct the address and password in the nats setting. Nothing is lost meanwhile.
