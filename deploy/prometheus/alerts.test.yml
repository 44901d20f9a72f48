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

  - name: a short stall is quiet, and a long one is not
    interval: 1m
    input_series:
      - series: noughts_process_stall_time_seconds_total{instance="rooms-1"}
        values: 0x10 1x14 9x20
      - series: noughts_process_stall_time_seconds_total{instance="rooms-2"}
        values: 60x46
    alert_rule_test:
      - { alertname: ProcessStalls, eval_time: 15m }
      - alertname: ProcessStalls
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning, instance: rooms-1 }
            exp_annotations:
              summary: rooms-1 could not run for 8s of the last 10 minutes.
              action: >-
                Search its log for "this process stalled for". At those times, look for a CPU limit that
                throttled it, swapping, or a paused machine, and give it more CPU or memory.
      - { alertname: ProcessStalls, eval_time: 40m }

  - name: a failover's short outage is quiet, and a long one is not
    interval: 1m
    input_series:
      - series: noughts_outage_time_seconds_total{instance="rooms-1"}
        values: 0x19 4x19 49x20
      - series: target_info{instance="rooms-1", service_instance_id="a"}
        values: 1x60
    alert_rule_test:
      - { alertname: OutageGivenBack, eval_time: 25m }
      - alertname: OutageGivenBack
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Nobody could move for 45s. Games have been given the time back.
              action: >-
                Search the log of rooms for "nobody could move", which marks the outage's end. Unless you
                stopped the server, look just before it for a restart, a stall or a database failure.
      - { alertname: OutageGivenBack, eval_time: 60m }

  - name: a server that was stopped for half an hour has counted that by its first scrape
    interval: 1m
    input_series:
      - series: noughts_outage_time_seconds_total{instance="rooms-1"}
        values: 0x19 stale _x29 1800x20
      - series: target_info{instance="rooms-1", service_instance_id="a"}
        values: 1x19 stale
      - series: target_info{instance="rooms-1", service_instance_id="b"}
        values: _x50 1x20
    alert_rule_test:
      - { alertname: OutageGivenBack, eval_time: 49m }
      - alertname: OutageGivenBack
        eval_time: 51m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Nobody could move for 30m 0s. Games have been given the time back.
              action: >-
                Search the log of rooms for "nobody could move", which marks the outage's end. Unless you
                stopped the server, look just before it for a restart, a stall or a database failure.
      - { alertname: OutageGivenBack, eval_time: 66m }

  - name: missed scrapes do not bring an old outage back
    interval: 1m
    input_series:
      - series: noughts_outage_time_seconds_total{instance="rooms-1"}
        values: 40x19 stale _x9 40x20
      - series: target_info{instance="rooms-1", service_instance_id="a"}
        values: 1x19 stale _x9 1x20
    alert_rule_test:
      - { alertname: OutageGivenBack, eval_time: 31m }
      - { alertname: OutageGivenBack, eval_time: 40m }

  - name: a gateway runs short of files once
    interval: 1m
    input_series:
      - series: noughts_connections_shed_total{instance="gateway-1"}
        values: 0x5 3x20
      - series: noughts_connections_shed_total{instance="gateway-2"}
        values: 0x26
    alert_rule_test:
      - { alertname: ConnectionsShed, eval_time: 5m }
      - alertname: ConnectionsShed
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, instance: gateway-1 }
            exp_annotations:
              summary: gateway-1 turns connections away, since it is near its limit on open files.
              action: >-
                Raise its hard limit on open files (ulimit -n, ulimits in Compose, or LimitNOFILE in
                systemd), and restart it.
      - { alertname: ConnectionsShed, eval_time: 20m }

  - name: only the server's faults that reach players count
    interval: 1m
    input_series:
      - series: rpc_server_call_duration_seconds_count{noughts_service="gateway"}
        values: 0+600x40
      - series: rpc_server_call_duration_seconds_count{noughts_service="gateway", noughts_error_reason="NOT_YOUR_TURN"}
        values: 0+300x40
      - series: noughts_calls_failed_total{noughts_service="gateway", error_type="UNIMPLEMENTED"}
        values: 0+80x40
      - series: rpc_server_call_duration_seconds_count{noughts_service="gateway", error_type="UNAVAILABLE"}
        values: 0+9x20 200+20x19
      - series: noughts_calls_failed_total{noughts_service="gateway", error_type="UNAVAILABLE"}
        values: 0+9x20 200+20x19
      - series: noughts_calls_failed_total{noughts_service="rooms", error_type="UNAVAILABLE"}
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

  - name: every call since the start has failed
    interval: 1m
    input_series:
      - series: noughts_calls_failed_total{noughts_service="gateway", error_type="UNAVAILABLE"}
        values: 0x5 1+1x10
    alert_rule_test:
      - { alertname: CallsFail, eval_time: 10m }
      - alertname: CallsFail
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: The server fails 100% of players' calls.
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
      - series: noughts_commits_failed_total{instance="rooms-1"}
        values: 0 9x19 10+1x19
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

  - name: one slow commit is quiet, and a table that is locked now and then is not
    interval: 1m
    input_series:
      - series: noughts_commit_duration_seconds_count{instance="rooms-1"}
        values: 0+1000x30
      - series: noughts_commit_duration_seconds_bucket{instance="rooms-1", le="0.1"}
        values: 0+1000x4 4999+1000x14 19996 20993+1000x9
      - series: noughts_commit_duration_seconds_bucket{instance="rooms-1", le="0.5"}
        values: 0+1000x4 4999+1000x14 19996 20993+1000x9
      - series: noughts_commit_duration_seconds_bucket{instance="rooms-1", le="+Inf"}
        values: 0+1000x30
    alert_rule_test:
      - { alertname: CommitsStall, eval_time: 10m }
      - alertname: CommitsStall
        eval_time: 22m
        exp_alerts:
          - exp_labels: { severity: warning, instance: rooms-1 }
            exp_annotations:
              summary: rooms-1 had 6 commits of over 500 ms in 10 minutes.
              action: >-
                Search its log for "commits are slow". At those times, look in the database for another
                program's lock, a busy disk, or a synchronous standby that lagged.
      - { alertname: CommitsSlow, eval_time: 30m }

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
                "the room's job failed", which gives the room and the cause.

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

  - name: results are not handed to the notifier, and later do not enter the feed
    interval: 1m
    input_series:
      - series: noughts_feed_lag_seconds{instance="rooms-1", noughts_feed_reader="api"}
        values: 40x9 120+60x10
      - series: noughts_feed_lag_seconds{instance="rooms-2", noughts_feed_reader="api"}
        values: 40x9 120+60x10
      - series: noughts_feed_lag_seconds{instance="rooms-1", noughts_feed_reader="webhook"}
        values: 0+60x20
      - series: noughts_feed_lag_seconds{instance="rooms-2", noughts_feed_reader="webhook"}
        values: 0+60x20
    alert_rule_test:
      - { alertname: WebhookResultsLag, eval_time: 6m }
      - alertname: WebhookResultsLag
        eval_time: 7m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: A result has waited 7m 0s to be handed to the notifier.
              action: >-
                Check that matchmaking and the notifier are up, and that matchmaking has --webhook-results on
                and can reach rooms and the notifier. Nothing is lost meanwhile.
      - { alertname: FeedLags, eval_time: 14m }
      - alertname: FeedLags
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: A finished game has waited 7m 0s to enter the feed of results.
              action: >-
                Read the log of rooms for a database error, and look in the database for a transaction that
                holds a lock. Ratings, histories and webhooks wait too, but nothing is lost.

  - name: on a quiet server, one player's endpoint refuses and another's fails
    interval: 1m
    input_series:
      - series: noughts_notices_total{noughts_notice_channel="push", noughts_notice_outcome="refused"}
        values: 0+1x15 15x44
      - series: noughts_notices_total{noughts_notice_channel="push", noughts_notice_outcome="failed"}
        values: 0+1x60
      - series: noughts_notices_total{noughts_notice_channel="push", noughts_notice_outcome="delivered"}
        values: 0x60
    alert_rule_test:
      - { alertname: PushesRefused, eval_time: 60m }
      - { alertname: PushesFail, eval_time: 60m }

  - name: on a busy server, a few endpoints refuse, and then a whole push service does
    interval: 1m
    input_series:
      - series: noughts_notices_total{noughts_notice_channel="push", noughts_notice_outcome="refused"}
        values: 0+2x60 145+25x59
      - series: noughts_notices_total{noughts_notice_channel="push", noughts_notice_outcome="delivered"}
        values: 0+98x60 5955+75x59
    alert_rule_test:
      - { alertname: PushesRefused, eval_time: 60m }
      - alertname: PushesRefused
        eval_time: 120m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Push services refuse the server's signature on at least 25% of pushes.
              action: >-
                Search the notifier's log for "refuses our pushes". If it names a real push service, set
                --push-contact to a mailto: address of yours.

  - name: some pushes fail, and then most do
    interval: 1m
    input_series:
      - series: noughts_notices_total{noughts_notice_channel="push", noughts_notice_outcome="failed"}
        values: 0+20x60 1290+90x59
      - series: noughts_notices_total{noughts_notice_channel="push", noughts_notice_outcome="delivered"}
        values: 0+80x60 4810+10x59
    alert_rule_test:
      - { alertname: PushesFail, eval_time: 60m }
      - alertname: PushesFail
        eval_time: 120m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: At least 90% of pushes fail.
              action: >-
                Check that the notifier can reach rooms and the internet. With RUST_LOG=noughts=debug, its
                log gives the cause after "a notice was not delivered".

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
