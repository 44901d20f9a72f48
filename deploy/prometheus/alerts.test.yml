# For `promtool test rules`. Each case starts healthy or close to the threshold, and then goes wrong.
rule_files: [alerts.yml]

tests:
  - name: one gateway stops, and later the other
    interval: 1m
    input_series:
      - series: up{job="noughts", service="gateway", instance="gateway-1"}
        values: 1 0x20
      - series: up{job="noughts", service="gateway", instance="gateway-2"}
        values: 1x9 0x10
      - series: up{job="noughts", service="rooms", instance="rooms-1"}
        values: 1x20
    alert_rule_test:
      - { alertname: ReplicaDown, eval_time: 5m }
      - alertname: ReplicaDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, job: noughts, service: gateway, instance: gateway-1 }
            exp_annotations:
              summary: gateway-1 does not answer.
              action: Read its log and start it again. If it is gone for good, take it out of prometheus.yml.
      - { alertname: ServiceDown, eval_time: 10m }
      - alertname: ServiceDown
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: critical, service: gateway }
            exp_annotations:
              summary: No replica of gateway answers.
              action: Read the end of its log for why it stopped, and start it again.

  - name: an upgrade and its undoing are quiet, and a third restart is not
    interval: 1m
    input_series:
      - series: process_cpu_time_seconds_total{job="noughts", instance="rooms-1"}
        values: 50 1 2 1 2 1
    alert_rule_test:
      - { alertname: ReplicaKeepsRestarting, eval_time: 4m }
      - alertname: ReplicaKeepsRestarting
        eval_time: 5m
        exp_alerts:
          - exp_labels: { severity: warning, job: noughts, instance: rooms-1 }
            exp_annotations:
              summary: rooms-1 restarted 3 times in 15 minutes.
              action: Read its log from before a restart. If that shows no error, see if it ran out of memory.

  - name: only the server's faults that reach players count
    interval: 1m
    input_series:
      - series: rpc_server_call_duration_seconds_count{noughts_service="gateway"}
        values: 0+600x40
      - series: rpc_server_call_duration_seconds_count{noughts_service="gateway", noughts_error_reason="NOT_YOUR_TURN"}
        values: 0+300x40
      - series: rpc_server_call_duration_seconds_count{noughts_service="gateway", error_type="UNIMPLEMENTED"}
        values: 0+80x40
      - series: rpc_server_call_duration_seconds_count{noughts_service="gateway", error_type="UNAVAILABLE"}
        values: 0+9x20 200+20x19
      - series: rpc_server_call_duration_seconds_count{noughts_service="rooms", error_type="UNAVAILABLE"}
        values: 0+500x40
    alert_rule_test:
      - { alertname: CallsFail, eval_time: 20m }
      - alertname: CallsFail
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: The server fails 2% of players' calls.
              action: >-
                Open a failed trace from the health dashboard, and read the log of the deepest service
                that failed in it. A line with "waiting for" names what that service cannot reach.

  - name: moves become slow, while another method always was
    interval: 1m
    input_series:
      - series: rpc_server_call_duration_seconds_bucket{noughts_service="gateway", rpc_method="noughts.v1.RoomService/MakeMove", le="0.25"}
        values: 0+100x20 2098+98x19
      - series: rpc_server_call_duration_seconds_bucket{noughts_service="gateway", rpc_method="noughts.v1.RoomService/MakeMove", le="0.5"}
        values: 0+100x40
      - series: rpc_server_call_duration_seconds_bucket{noughts_service="gateway", rpc_method="noughts.v1.RoomService/MakeMove", le="+Inf"}
        values: 0+100x40
      - series: rpc_server_call_duration_seconds_bucket{noughts_service="gateway", rpc_method="noughts.v1.RoomService/ListRooms", le="+Inf"}
        values: 0+100x40
    alert_rule_test:
      - { alertname: MovesSlow, eval_time: 20m }
      - alertname: MovesSlow
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: One move in a hundred takes over 375ms.
              action: >-
                Open a slow move from the games dashboard. If the time is in the commit, look at the
                database. If not, add a replica of the service that is short of CPU.

  - name: a failover's one burst of failed commits is quiet, and lasting failure is not
    interval: 30s
    input_series:
      - series: noughts_commit_duration_seconds_count{instance="rooms-1"}
        values: 0+100x40
      - series: noughts_commit_duration_seconds_count{instance="rooms-1", error_type="unavailable"}
        values: 1 9x19 10+1x19
    alert_rule_test:
      - { alertname: CommitsFail, eval_time: 2m }
      - { alertname: CommitsFail, eval_time: 4m }
      - alertname: CommitsFail
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: critical, instance: rooms-1 }
            exp_annotations:
              summary: rooms-1 cannot store moves.
              action: >-
                Read the database's error in its log. Check that the database is up, is the primary,
                and has disk space.

  - name: commits become slow
    interval: 1m
    input_series:
      - series: noughts_commit_duration_seconds_bucket{le="0.1"}
        values: 0+100x20 2098+98x19
      - series: noughts_commit_duration_seconds_bucket{le="0.25"}
        values: 0+100x40
      - series: noughts_commit_duration_seconds_bucket{le="+Inf"}
        values: 0+100x40
    alert_rule_test:
      - { alertname: CommitsSlow, eval_time: 20m }
      - alertname: CommitsSlow
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: One commit in a hundred takes over 175ms.
              action: Check the database's disk, its locks, and the lag of any synchronous standby.

  - name: both replicas report the same overdue work, which is not added up
    interval: 1m
    input_series:
      - series: noughts_work_oldest_age_seconds{instance="rooms-1"}
        values: 20x5 60+60x5
      - series: noughts_work_oldest_age_seconds{instance="rooms-2"}
        values: 20x5 60+60x5
    alert_rule_test:
      - { alertname: WorkOverdue, eval_time: 7m }
      - alertname: WorkOverdue
        eval_time: 8m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: A computer's move, a timeout or an idle close is 3m 0s late.
              action: >-
                Check that opponent is up and that rooms can reach it. Then search the log of rooms for
                "work was not done", which gives the room and the cause.

  - name: a result waits and waits
    interval: 1m
    input_series:
      - series: noughts_outbox_oldest_age_seconds{instance="rooms-1"}
        values: 0+60x10
    alert_rule_test:
      - { alertname: ResultsUncounted, eval_time: 6m }
      - alertname: ResultsUncounted
        eval_time: 7m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: A rated game has waited 7m 0s to be counted.
              action: Check that matchmaking is up, and can reach rooms and its database. Nothing is lost meanwhile.

  - name: the webhook's receiver is down
    interval: 1m
    input_series:
      - series: noughts_notices_total{noughts_notice_channel="webhook", noughts_notice_outcome="failed"}
        values: 0+30x10
      - series: noughts_notices_total{noughts_notice_channel="webhook", noughts_notice_outcome="delivered"}
        values: 0+10x10
      - series: noughts_notices_total{noughts_notice_channel="push", noughts_notice_outcome="delivered"}
        values: 0+900x10
    alert_rule_test:
      - { alertname: WebhookFails, eval_time: 5m }
      - alertname: WebhookFails
        eval_time: 7m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: 75% of webhooks fail.
              action: Search the notifier's log for "the webhook failed", and mend the receiver. Each is retried for a day.

  - name: one replica loses NATS
    interval: 1m
    input_series:
      - series: noughts_nats_connected{instance="rooms-1"}
        values: 1 0x10
      - series: noughts_nats_connected{instance="rooms-2"}
        values: 1x10
    alert_rule_test:
      - { alertname: NatsDisconnected, eval_time: 5m }
      - alertname: NatsDisconnected
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, instance: rooms-1 }
            exp_annotations:
              summary: rooms-1 has no NATS, so news from other replicas is up to a second late.
              action: Start NATS, or correct the address and password in the nats setting. Nothing is lost meanwhile.
